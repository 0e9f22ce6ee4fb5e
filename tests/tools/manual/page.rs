//! A page of the manual, as its blocks of code, its links and its headings.

use fancy_regex::Regex;

use crate::support::repository;

pub struct Page {
    /// Within the repository.
    pub path: String,
    pub blocks: Vec<Block>,
    /// All that is not in a block.
    pub prose: String,
}

pub struct Block {
    pub language: String,
    pub text: String,
    /// As `path:line`.
    pub place: String,
}

impl Page {
    pub fn all() -> Vec<Page> {
        let docs = std::fs::read_dir(repository("docs")).unwrap();
        let docs = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
        let pages = docs.filter(|path| path.ends_with(".md")).chain(["README.md".into()]);
        pages.map(|path| Page::read(&path)).collect()
    }

    pub fn read(path: &str) -> Page {
        let text = std::fs::read_to_string(repository(path)).unwrap();
        let (mut lines, mut blocks, mut prose) = (text.lines().zip(1..), Vec::new(), String::new());
        while let Some((line, number)) = lines.next() {
            let Some(language) = line.trim_start().strip_prefix("```") else {
                prose += &format!("{line}\n");
                continue;
            };
            let inside = lines.by_ref().take_while(|(line, _)| line.trim() != "```");
            let text = inside.map(|(line, _)| format!("{line}\n")).collect();
            blocks.push(Block {
                language: language.into(),
                text,
                place: format!("{path}:{number}"),
            });
        }
        Page { path: path.into(), blocks, prose }
    }

    pub fn links(&self) -> Vec<&str> {
        let link = Regex::new(r"`[^`\n]*`|\]\(([^)\s]+)\)").unwrap();
        link.captures_iter(&self.prose)
            .filter_map(|found| Some(found.unwrap().get(1)?.as_str()))
            .collect()
    }

    pub fn has_anchor(&self, anchor: &str) -> bool {
        let headings = self.prose.lines().filter(|line| line.starts_with('#'));
        headings.map(|line| line.trim_start_matches('#').trim().to_lowercase()).any(|heading| {
            heading
                .replace(' ', "-")
                .replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
                == anchor
        })
    }
}

impl Block {
    /// The file that it is, if its first line is a comment that gives a path.
    pub fn file(&self) -> Option<&str> {
        let first = self.text.lines().next()?;
        let path = ["-- ", "// ", "# "].iter().find_map(|mark| first.strip_prefix(mark))?;
        Some(path).filter(|path| path.starts_with("mods/") && !path.contains(' '))
    }

    /// Each line that runs `crossfeed`, and the words after that, up to a comment, a pipe or a redirection.
    pub fn commands(&self) -> impl Iterator<Item = (&str, Vec<String>)> {
        let lines = self.text.lines().filter(|_| ["sh", "", "console"].contains(&&*self.language));
        lines.filter_map(|line| {
            let words =
                shlex::split(line.trim_start_matches("$ ").strip_prefix("crossfeed ")?).unwrap();
            Some((
                line,
                words.into_iter().take_while(|word| !word.starts_with(['>', '|'])).collect(),
            ))
        })
    }
}
