//! Seeded random configs and patches.

use std::sync::Arc;

use crossfeed_config::patch::{ConfigFile, Install, Patched};
use crossfeed_config::{Diagnostics, Node, Source, parse};
use fastrand::Rng;

fn read(text: &str) -> Node {
    parse(&Source::new("a.cfg", text), &mut Diagnostics::new())
}

fn install(text: &str) -> Install {
    let root = Arc::new(read(text));
    let file = Arc::new(ConfigFile { url: "m/a.cfg".into(), owner: "m".into(), root });
    Install::new(vec![file], vec!["m".into()], ["m".into()].into())
}

fn cache(patched: &Patched) -> String {
    let mut text = Vec::new();
    patched.write_cache(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn pick<'a>(rng: &mut Rng, words: &'a str) -> &'a str {
    rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
}

fn soup(rng: &mut Rng, words: &str, most: usize) -> String {
    (0..rng.usize(..=most)).map(|_| pick(rng, words)).collect::<String>().replace('_', " ")
}

fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    (0..count).map(Rng::with_seed)
}

/// The rules for a config's text, one piece at a time.
fn read_plainly(text: &str) -> Node {
    let (mut open, mut pending) = (vec![Node::new("", None)], String::new());
    let close = |open: &mut Vec<Node>| {
        let node = Arc::new(open.pop().unwrap());
        open.last_mut().unwrap().children.push(node);
    };
    'file: for line in text.split(['\r', '\n']) {
        let is_lost = |character: char| character == '/' || character.is_whitespace();
        let line =
            line.split_once("//").map_or(line, |(before, _)| before.trim_end_matches(is_lost));
        for piece in line.split_inclusive(['{', '}']) {
            let (words, closes) = (piece.trim_end_matches(['{', '}']).trim(), piece.ends_with('}'));
            match words.split_once('=') {
                Some((_, "")) if closes => {}
                Some((key, value)) => {
                    let entry = crossfeed_config::Entry::new(key.trim(), value.trim(), None);
                    open.last_mut().unwrap().entries.push(entry);
                    pending.clear();
                }
                None if closes || words.is_empty() => {}
                None => pending = words.split([' ', '\t', '(', ')']).next().unwrap().into(),
            }
            match piece.chars().last() {
                Some('{') => open.push(Node::new(&pending, None)),
                Some('}') if open.len() == 1 => break 'file,
                Some('}') => close(&mut open),
                _ => {}
            }
        }
    }
    (1..open.len()).for_each(|_| close(&mut open));
    open.remove(0)
}

const TEXT: &str = "A key 1.5 é 日本 = = _ _ \t \n \n \n \r\n \r { { } / // ( \u{a0} \u{feff} a-run-of-letters-that-crosses-a-window";

#[test]
fn the_parser_agrees_with_a_plain_one() {
    for mut rng in seeds(20_000) {
        let text = soup(&mut rng, TEXT, 40);
        assert_eq!(format!("{:?}", read(&text)), format!("{:?}", read_plainly(&text)), "{text:?}");
    }
}

#[test]
fn what_is_written_reads_back_the_same() {
    let mut compared = 0;
    for mut rng in seeds(20_000) {
        let node = read(&soup(&mut rng, TEXT, 40));
        // The game's format has no way to write these.
        let mut is_writable = true;
        node.walk(&mut |node| {
            is_writable &= node.entries.iter().all(|entry| !entry.value().contains('\t'));
            is_writable &= node
                .children
                .iter()
                .all(|it| !it.kind().is_empty() && it.kind() == it.kind().trim());
        });
        if is_writable {
            assert_eq!(format!("{:?}", read(&node.to_string())), format!("{node:?}"));
            compared += 1;
        }
    }
    assert!(compared > 5_000, "{compared}");
}

const PREFIXES: &str = "@ @ @ @ + $ ! - % & | # *   ";
const SIGNS: &str = "P C k name a * ? [ ] [ ] , , : / .. @ # ~ ! | & 0 1 -1 99999999999 é :HAS[ :NEEDS[ :FOR[ :FINAL m MM";
const CLAUSES: &str = "  [a] [*] [*a] ,* ,1 ,-1 [0] [*,_] :HAS[#k] :HAS[@C[a]:HAS[~k[>0]]] :NEEDS[m] :NEEDS[!m] :FOR[x] /k /C";
const VALUES: &str = "# $ $ #$k$ #$../k$ #$@P/C/k[1]$ 1 -2.5 1e308 NaN a é , / : : ( ) [ ] ^ - . * + ? \\ \\1 $1 (?<= \\n _";

/// A header or a key: well formed, or with some noise in it.
fn wild_name(rng: &mut Rng, words: &str) -> String {
    let noise = if rng.u8(..4) == 0 { soup(rng, SIGNS, 5) } else { String::new() };
    [pick(rng, PREFIXES), pick(rng, words), &soup(rng, CLAUSES, 2), &noise].concat()
}

fn wild_body(rng: &mut Rng, depth: usize) -> String {
    let item = |rng: &mut Rng| match depth > 0 && rng.bool() {
        true => format!("{}\n{}", wild_name(rng, "C C P .. @P /C"), wild_body(rng, depth - 1)),
        false => {
            let (key, operator) =
                (wild_name(rng, "k k name ../k @P/k"), pick(rng, "   + * / ! ^ ^"));
            format!("{key} {operator}= {}\n", soup(rng, VALUES, 6))
        }
    };
    format!("{{\n{}}}\n", (0..rng.usize(..5)).map(|_| item(rng)).collect::<String>())
}

#[test]
fn no_patch_panics_and_tracing_changes_nothing() {
    let parts =
        "P{\nname = a\nk = 1, 2\nC{\nname = a\nk = 3\nC{}\n}\nC{}\n}\nP{\nname = ba\nk = é\n}\n";
    let mut applications = 0;
    for mut rng in seeds(3_000) {
        let patch = |rng: &mut Rng| {
            let header = if rng.bool() { "@P".into() } else { wild_name(rng, "P") };
            header + &wild_body(rng, 2)
        };
        let text = (0..4).fold(parts.to_owned(), |text, _| text + &patch(&mut rng));
        let (install, mut diagnostics) = (install(&text), Diagnostics::new());
        let patched = install.patch(&mut diagnostics);
        applications += patched.applications;
        for diagnostic in diagnostics.into_iter().chain(install.lint()) {
            let span = diagnostic.span.as_ref().unwrap_or_else(|| panic!("{diagnostic}\n{text}"));
            let (line, marked) = span.excerpt();
            assert!(line.get(marked).is_some(), "{diagnostic}\n{text}");
        }
        let named = patched.configs.iter().map(|config| &config.node);
        let named = named.filter(|node| node.is("P") && node.value("name") == Some("a"));
        let histories = install.explain("P", "a", |name| name == "a").unwrap();
        let traced = histories.iter().filter_map(|history| history.result.as_ref());
        let traced = traced.filter(|node| node.value("name") == Some("a"));
        assert!(named.map(ToString::to_string).eq(traced.map(ToString::to_string)), "{text}");
    }
    assert!(applications > 10_000, "{applications}");
}

#[test]
fn the_indexes_miss_nothing() {
    for mut rng in seeds(1_000) {
        let (mut indexed, mut scanned) = (String::new(), String::new());
        for number in 0..40 {
            let [a, b] = [(); 2].map(|()| pick(&mut rng, "ax bx ay by"));
            let body = pick(
                &mut rng,
                "@name=A %k=A !k=1 k=A Cx{name=A} !Cx,*{} @Cx{%k=A} @Cx{@name=A} &Cx[A]{k=A}",
            );
            let body = format!("{{\nn = {number}\n{}\n}}\n", body.replace('A', b));
            let names = pick(&mut rng, "* * ax a* *x ?y bx|*y");
            let has =
                pick(&mut rng, "#n #k #k[A] @Cx @Cx[A] @Cx:HAS[#k[A]] @Cx[A],#k").replace('A', a);
            let operator = pick(&mut rng, "@ @ @ @ @ @ + !");
            if number < 8 {
                let part = format!("P{{\nname = {a}\nk = {b}\n}}\n");
                (indexed, scanned) = (indexed + &part, scanned + &part);
                continue;
            }
            indexed += &format!("{operator}P[{names}]:HAS[{has}]{body}");
            // No index serves the terms within a `~`.
            let by_name = |name| format!("{operator}P:HAS[~none:HAS[#name[{name}],{has}]]{body}");
            match names.split_once('|') {
                None => scanned += &by_name(names),
                Some(_) => scanned += &format!("{operator}P:HAS[~none:HAS[~name[ax],{has}]]{body}"),
            }
        }
        let [ours, plain] =
            [&indexed, &scanned].map(|text| cache(&install(text).patch(&mut vec![])));
        assert_eq!(ours, plain, "{indexed}");
    }
}
