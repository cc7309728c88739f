//! Reads from a class file what is needed to find a program's entry point, and what it calls.
//!
//! The format is chapter 4 of the Java Virtual Machine Specification.

/// Tags of constants.
const CLASS: usize = 7;
const METHODS: [usize; 2] = [10, 11];
/// Flags of methods.
const PRIVATE: usize = 0x0002;
const STATIC: usize = 0x0008;
/// The version of its class files.
const JAVA_25: usize = 69;

#[derive(Default)]
pub struct Class {
    /// With its package, as `java` takes it.
    pub name: String,
    /// Whether it has a `main` that its version of Java can start.
    pub has_main: bool,
    /// The name of the file that declares it, without folders.
    pub source: String,
    /// The classes that it names.
    pub uses: Vec<String>,
    /// The class and the name of each method that it calls.
    pub calls: Vec<(String, String)>,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn number(&mut self, width: usize) -> Option<usize> {
        let bytes = self.bytes(width)?.iter();
        Some(bytes.fold(0, |sum, &byte| (sum << 8) | usize::from(byte)))
    }

    /// Each attribute's name, as an index among the constants, and its contents.
    fn attributes(&mut self) -> Option<Vec<(usize, &'a [u8])>> {
        let count = self.number(2)?;
        let attribute = |_| {
            let (name, length) = (self.number(2)?, self.number(4)?);
            Some((name, self.bytes(length)?))
        };
        (0..count).map(attribute).collect()
    }

    /// The tag and the bytes of each constant, by its index.
    fn constants(&mut self) -> Option<Vec<(usize, &'a [u8])>> {
        let (count, mut constants) = (self.number(2)?, vec![(0, &[][..])]);
        while constants.len() < count {
            let tag = self.number(1)?;
            let length = match tag {
                1 => self.number(2)?,
                7 | 8 | 16 | 19 | 20 => 2,
                15 => 3,
                5 | 6 => 8,
                _ => 4,
            };
            constants.push((tag, self.bytes(length)?));
            // A long or a double takes two places.
            if matches!(tag, 5 | 6) {
                constants.push((0, &[]));
            }
        }
        Some(constants)
    }
}

impl Class {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let mut file = Reader(bytes.get(6..)?);
        let version = file.number(2)?;
        let constants = file.constants()?;
        let text = |index: usize| Some(String::from_utf8_lossy(constants.get(index)?.1));
        let text_at = |index: &[u8]| text(Reader(index).number(2)?);
        let name_of = |index: usize| Some(text_at(constants.get(index)?.1)?.replace('/', "."));
        let (mut uses, mut calls) = (Vec::new(), Vec::new());
        for (index, &(tag, bytes)) in constants.iter().enumerate() {
            if tag == CLASS {
                uses.push(name_of(index)?);
            } else if METHODS.contains(&tag) {
                let mut parts = Reader(bytes);
                calls.push((name_of(parts.number(2)?)?, name_of(parts.number(2)?)?));
            }
        }
        let (_flags, own, _parent) = (file.number(2)?, file.number(2)?, file.number(2)?);
        let interfaces = file.number(2)?;
        file.bytes(2 * interfaces)?;
        let mut has_main = false;
        for _fields_then_methods in 0..2 {
            for _ in 0..file.number(2)? {
                let (flags, name, kind) = (file.number(2)?, file.number(2)?, file.number(2)?);
                let is_new_style = version >= JAVA_25 && flags & PRIVATE == 0;
                has_main |= text(name)? == "main"
                    && match &*text(kind)? {
                        "([Ljava/lang/String;)V" => is_new_style || flags & STATIC != 0,
                        "()V" => is_new_style,
                        _ => false,
                    };
                file.attributes()?;
            }
        }
        let mut attributes = file.attributes()?.into_iter();
        let source = attributes.find(|(name, _)| text(*name).as_deref() == Some("SourceFile"));
        Some(Self {
            name: name_of(own)?,
            uses,
            calls,
            has_main,
            source: source
                .and_then(|(_, at)| text_at(at))
                .unwrap_or_default()
                .into_owned(),
        })
    }
}
