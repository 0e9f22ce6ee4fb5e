//! Lists the names that a compiled file reads and sets, whether or not that code ever runs.
//!
//! Lua's compiler has already told globals from locals, so its output is read, in the layout of 5.4.

use std::rc::Rc;

const HEADER_BYTES: usize = 32;

const LOADK: u32 = 3;
const GETUPVAL: u32 = 9;
const GETTABUP: u32 = 11;
const GETTABLE: u32 = 12;
const GETFIELD: u32 = 14;
const SETTABUP: u32 = 15;
const SETTABLE: u32 = 16;
const SETFIELD: u32 = 18;
const SELF: u32 = 20;

/// The table of globals, as Lua names it.
pub(crate) const GLOBALS: &str = "_ENV";
/// Longer chains of names are of no interest.
const MAX_PATH: usize = 3;

/// A read or a write of a table's key by name.
pub(crate) struct Access {
    /// The names that lead to the table, from [`GLOBALS`] or `self`. Empty for any other table.
    pub table: Vec<Rc<str>>,
    pub key: Rc<str>,
    pub line: usize,
    pub is_write: bool,
    pub is_in_function: bool,
}

/// `dump` must have its debug information.
pub(crate) fn accesses(dump: &[u8]) -> Option<Vec<Access>> {
    let mut found = Vec::new();
    Reader(dump.get(HEADER_BYTES..)?).function(&mut found)?;
    found.sort_by_key(|access| access.line);
    Some(found)
}

struct Function {
    code: Vec<u32>,
    lines: Vec<usize>,
    /// `None` for those that are not strings.
    constants: Vec<Option<Rc<str>>>,
    upvalues: Vec<Rc<str>>,
    is_method: bool,
    is_file: bool,
}

/// What is known of a register.
#[derive(Clone)]
enum Held {
    Table(Vec<Rc<str>>),
    Text(Rc<str>),
}

impl Function {
    fn list_accesses(&self, found: &mut Vec<Access>) {
        let mut registers: Vec<Option<Held>> = vec![None; 256];
        let constant = |at: usize| self.constants.get(at).cloned().flatten();
        let upvalue = |at: usize| {
            let name = self.upvalues.get(at).filter(|&name| [GLOBALS, "self"].contains(&&**name));
            Vec::from_iter(name.cloned())
        };
        for (&instruction, &line) in self.code.iter().zip(&self.lines) {
            let [a, b, c] = [7, 16, 24].map(|shift| (instruction >> shift & 0xff) as usize);
            let (operation, c_is_constant) = (instruction & 0x7f, instruction >> 15 & 1 == 1);
            let table = |at: usize| match &registers[at] {
                _ if at == 0 && self.is_method => vec!["self".into()],
                Some(Held::Table(path)) => path.clone(),
                _ => vec![],
            };
            // Past a function's 256th constant, a key goes through a register.
            let text = |at: usize| match &registers[at] {
                Some(Held::Text(text)) => Some(text.clone()),
                _ => None,
            };
            let (table, key) = match operation {
                GETTABUP => (upvalue(b), constant(c)),
                GETFIELD => (table(b), constant(c)),
                SELF if c_is_constant => (table(b), constant(c)),
                GETTABLE | SELF => (table(b), text(c)),
                SETTABUP => (upvalue(a), constant(b)),
                SETFIELD => (table(a), constant(b)),
                SETTABLE => (table(a), text(b)),
                _ => (vec![], None),
            };
            let is_write = matches!(operation, SETTABUP | SETFIELD | SETTABLE);
            if !is_write {
                registers[a] = match (operation, &key) {
                    (LOADK, _) => constant((instruction >> 15) as usize).map(Held::Text),
                    (GETUPVAL, _) => Some(Held::Table(upvalue(b))),
                    (_, Some(key)) if (1..MAX_PATH).contains(&table.len()) => {
                        Some(Held::Table([&table[..], std::slice::from_ref(key)].concat()))
                    }
                    _ => None,
                };
            }
            let is_in_function = !self.is_file;
            found.extend(key.map(|key| Access { table, key, line, is_write, is_in_function }));
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn function(&mut self, found: &mut Vec<Access>) -> Option<()> {
        let (_source, first_line, _last_line) = (self.text()?, self.number()?, self.number()?);
        let parameters = self.bytes(3)?[0];
        let code =
            self.list(|reader| Some(u32::from_ne_bytes(reader.bytes(4)?.try_into().ok()?)))?;
        let constants = self.list(Reader::constant)?;
        self.list(|upvalue| upvalue.bytes(3))?;
        self.list(|inner| inner.function(found))?;
        let lines = self.lines(first_line)?;
        let locals =
            self.list(|local| Some((local.text()?, local.number()?, local.number()?).0))?;
        let upvalues = self.list(Reader::text)?;
        let is_method = parameters > 0 && locals.first().is_some_and(|name| &**name == "self");
        let is_file = first_line == 0;
        Function { code, lines, constants, upvalues, is_method, is_file }.list_accesses(found);
        Some(())
    }

    /// Each instruction's line is a step from the last, or else the next of a second list.
    fn lines(&mut self, mut line: usize) -> Option<Vec<usize>> {
        let steps = self.list(|step| Some(step.bytes(1)?[0] as i8))?;
        let mut marks = self.list(|mark| Some((mark.number()?, mark.number()?).1))?.into_iter();
        let next = |step| {
            line = if step == i8::MIN {
                marks.next()?
            } else {
                line.checked_add_signed(step as isize)?
            };
            Some(line)
        };
        steps.into_iter().map(next).collect()
    }

    fn constant(&mut self) -> Option<Option<Rc<str>>> {
        match self.bytes(1)?[0] & 0xf {
            3 => self.bytes(8).map(|_number| None),
            4 => self.text().map(Some),
            _ => Some(None),
        }
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }

    fn text(&mut self) -> Option<Rc<str>> {
        let length = self.number()?.saturating_sub(1);
        Some(String::from_utf8_lossy(self.bytes(length)?).into())
    }

    /// Seven bits to a byte, the highest first. The last byte has its top bit set.
    fn number(&mut self) -> Option<usize> {
        let length = self.0.iter().position(|byte| byte & 0x80 != 0)? + 1;
        Some(self.bytes(length)?.iter().fold(0, |sum, byte| sum << 7 | usize::from(byte & 0x7f)))
    }

    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }
}
