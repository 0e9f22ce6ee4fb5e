//! The results as JUnit XML.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::journal::Record;
use crate::console::printable;

type Xml = Writer<Vec<u8>>;

pub fn write(file: &mut impl Write, records: &[Record]) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    group(&mut xml, "testsuites", "crossfeed", records, |xml| {
        for file in records.chunk_by(|a, b| a.file == b.file) {
            let name = if file[0].file.is_empty() { "mods" } else { &file[0].file };
            group(xml, "testsuite", name, file, |xml| {
                file.iter().try_for_each(|it| case(xml, it))
            })?;
        }
        Ok(())
    })?;
    file.write_all(&[&xml.into_inner()[..], b"\n"].concat())
}

fn group(
    xml: &mut Xml,
    element: &str,
    name: &str,
    records: &[Record],
    inside: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let failures = records.iter().filter(|record| !record.errors.is_empty()).count();
    let seconds = records.iter().fold(0.0, |sum, record| sum + record.seconds);
    let attributes = [
        ("name", legal(name)),
        ("tests", records.len().to_string()),
        ("failures", failures.to_string()),
        ("errors", "0".into()),
        ("time", format!("{seconds:.3}")),
    ];
    let attributes = attributes.iter().map(|(key, value)| (*key, &**value));
    xml.create_element(element).with_attributes(attributes).write_inner_content(inside).map(drop)
}

fn case(xml: &mut Xml, record: &Record) -> io::Result<()> {
    let mut attributes = vec![
        ("name", legal(&record.name)),
        ("classname", legal(&record.owner)),
        ("file", legal(&record.file)),
        ("time", format!("{:.3}", record.seconds)),
    ];
    attributes.extend(record.line.map(|line| ("line", line.to_string())));
    let attributes = attributes.iter().map(|(key, value)| (*key, &**value));
    let element = xml.create_element("testcase").with_attributes(attributes);
    let Some(first) = record.errors.first() else { return element.write_empty().map(drop) };
    let failure = |xml: &mut Xml| {
        let element = xml.create_element("failure").with_attribute(("message", &*legal(first)));
        element.write_text_content(BytesText::new(&legal(&record.errors.join("\n")))).map(drop)
    };
    element.write_inner_content(failure).map(drop)
}

/// XML has no way to write control characters, nor these two.
fn legal(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
