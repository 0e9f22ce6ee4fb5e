//! `mod.toml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Source, Span, near_miss, parse_toml};
use semver::{Version, VersionReq};
use serde::Deserialize;

const KEYS: [&str; 8] =
    ["name", "version", "crossfeed", "dependencies", "inert", "description", "authors", "license"];

#[derive(Default)]
pub(crate) struct Manifest {
    pub name: Option<String>,
    pub version: Option<Version>,
    pub description: Option<String>,
    pub dependencies: Vec<Dependency>,
    pub inert: InertModules,
}

pub(crate) struct Dependency {
    pub name: String,
    pub range: VersionReq,
    pub optional: bool,
    pub span: Span,
}

/// Modules that the mod's parts name on purpose, although no mod defines them.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct InertModules {
    pub harmless: Vec<String>,
    pub omitted: Vec<String>,
}

#[derive(Deserialize)]
struct File {
    name: Option<String>,
    version: Option<toml::Spanned<String>>,
    #[serde(alias = "host")]
    crossfeed: Option<toml::Spanned<VersionReq>>,
    #[serde(default)]
    dependencies: BTreeMap<String, toml::Spanned<toml::Value>>,
    #[serde(default)]
    inert: InertModules,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LongDependency {
    #[serde(default)]
    version: VersionReq,
    #[serde(default)]
    optional: bool,
}

impl Manifest {
    pub fn parse(source: &Arc<Source>, warnings: &mut Diagnostics) -> Result<Manifest, Diagnostic> {
        let tree = parse_toml(source)?;
        let keys = tree.entries.iter().map(|entry| (entry.key(), entry.span()));
        for (key, span) in
            keys.chain(tree.children.iter().map(|child| (child.kind(), child.span())))
        {
            if let Some(meant) = near_miss(key, KEYS).filter(|&meant| meant != key) {
                warnings.push(
                    Diagnostic::warning(format!("nothing reads `{key}`"))
                        .at(span)
                        .hint(format!("did you mean `{meant}`?")),
                );
            }
        }
        let at = |message: String, range| Diagnostic::error(message).at(source.span(range));
        let file: File = toml::from_str(source.text())
            .map_err(|e| at(e.message().into(), e.span().unwrap_or(0..0)))?;

        let own = env!("CARGO_PKG_VERSION");
        if let Some(wanted) = file
            .crossfeed
            .filter(|range| !Version::parse(own).is_ok_and(|own| range.get_ref().matches(&own)))
        {
            return Err(at(
                format!("this mod needs Crossfeed {}, and this is {own}", wanted.get_ref()),
                wanted.span(),
            ));
        }
        let version = file.version.map(|text| {
            // `1.2` is how people write 1.2.0.
            let padded = ["", ".0", ".0.0"]
                .iter()
                .find_map(|zeros| format!("{}{zeros}", text.get_ref()).parse().ok());
            padded.ok_or_else(|| {
                at(format!("`{}` is not a version such as 1.2.0", text.get_ref()), text.span())
            })
        });
        let dependency = |(name, given): (String, toml::Spanned<toml::Value>)| {
            let range = given.span();
            let long = match given.into_inner() {
                short @ toml::Value::String(_) => {
                    short.try_into().map(|version| LongDependency { version, optional: false })
                }
                table => table.try_into(),
            };
            let long = long.map_err(|error| {
                at(format!("dependency `{name}`: {}", error.message()), range.clone())
            })?;
            Ok(Dependency {
                name,
                range: long.version,
                optional: long.optional,
                span: source.span(range),
            })
        };
        Ok(Manifest {
            name: file.name,
            version: version.transpose()?,
            description: tree.value("description").map(String::from),
            dependencies: file
                .dependencies
                .into_iter()
                .map(dependency)
                .collect::<Result<_, Diagnostic>>()?,
            inert: file.inert,
        })
    }
}
