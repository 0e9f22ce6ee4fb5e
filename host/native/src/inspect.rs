//! Judges a library by its bytes. To load one that is cut short would crash the process.

use crossfeed_sdk::abi::ENTRY_SYMBOL;
use object::read::macho::{FatArch, MachOFatFile32};
use object::{Architecture, BinaryFormat, File, Object, ObjectSection, ObjectSegment, SectionKind};

const FORMAT: BinaryFormat = cfg_select! {
    windows => BinaryFormat::Pe,
    target_vendor = "apple" => BinaryFormat::MachO,
    _ => BinaryFormat::Elf,
};

const ARCHITECTURE: Architecture = cfg_select! {
    target_arch = "x86_64" => Architecture::X86_64,
    target_arch = "aarch64" => Architecture::Aarch64,
    target_arch = "x86" => Architecture::I386,
    target_arch = "arm" => Architecture::Arm,
    target_arch = "riscv64" => Architecture::Riscv64,
};

/// Why a file is not loaded as a plugin.
#[derive(Debug)]
pub enum Refusal {
    /// It is a sound library, but of something else.
    NoEntry,
    /// It is for another system or processor, which this names.
    OtherPlatform(String),
    Unusable(String),
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Refusal::NoEntry => {
                write!(f, "it is not a Crossfeed plugin: it does not export `{ENTRY_SYMBOL}`")
            }
            Refusal::OtherPlatform(other) => write!(
                f,
                "it was built for another platform: {other}, where this is {FORMAT:?} on {ARCHITECTURE:?}"
            ),
            Refusal::Unusable(reason) => f.write_str(reason),
        }
    }
}

pub(crate) fn inspect(bytes: &[u8]) -> Result<(), Refusal> {
    let damaged = |detail: &dyn std::fmt::Display| {
        Refusal::Unusable(format!("it is truncated, half-written or not a library ({detail})"))
    };
    let bytes = own_slice(bytes).unwrap_or(bytes);
    let file = File::parse(bytes).map_err(|error| damaged(&error))?;
    if (file.format(), file.architecture()) != (FORMAT, ARCHITECTURE) {
        let platform = format!("{:?} on {:?}", file.format(), file.architecture());
        return Err(Refusal::OtherPlatform(platform));
    }
    let segments = file.segments().map(|segment| segment.file_range());
    let ranges = segments.chain(file.sections().filter_map(|section| section.file_range()));
    let needed = ranges.map(|(start, length)| start.saturating_add(length)).max().unwrap_or(0);
    if needed > bytes.len() as u64 {
        return Err(damaged(&format!("it has {} bytes of {needed}", bytes.len())));
    }
    // A linker may size the file first, and write the table of sections last.
    if file.sections().all(|section| section.kind() != SectionKind::Text) {
        return Err(damaged(&"it has no code"));
    }

    let exports = file.exports().map_err(|error| damaged(&error))?;
    let stem = ENTRY_SYMBOL.trim_end_matches(|c: char| c.is_ascii_digit());
    let names = exports.iter().filter_map(|export| str::from_utf8(export.name()).ok());
    // Mach-O puts an underscore before each name.
    let versions: Vec<&str> =
        names.filter_map(|name| name.trim_start_matches('_').strip_prefix(stem)).collect();
    let own = &ENTRY_SYMBOL[stem.len()..];
    match versions.first() {
        _ if versions.contains(&own) => Ok(()),
        Some(other) => Err(Refusal::Unusable(format!(
            "it was built for version {other} of the plugin ABI, and this host has version {own}"
        ))),
        None => Err(Refusal::NoEntry),
    }
}

/// This processor's share of a universal Mach-O file.
fn own_slice(bytes: &[u8]) -> Option<&[u8]> {
    let universal = MachOFatFile32::parse(bytes).ok()?;
    universal.arches().iter().find(|arch| arch.architecture() == ARCHITECTURE)?.data(bytes).ok()
}
