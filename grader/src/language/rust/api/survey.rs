//! Lists the items that a Rust library declares. Whether they can be reached is rustc's to say.

use std::collections::BTreeMap;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use serde::{Deserialize, Serialize};
use syn::spanned::Spanned;
use syn::{Attribute, Fields, FnArg, ImplItem, ReceiverKind, Signature, Type, UseTree, Visibility};

/// The name of the item that stands for a `pub use …::*`.
pub const GLOB: &str = "*";

/// A library's files, by the names that rustc knows them by.
#[derive(Serialize, Deserialize)]
pub struct Sources {
    pub main_file: String,
    pub files: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub struct Item {
    /// `Sudoku`, or `Sudoku::set`. Modules are left out, since a `pub use` can re-export an item.
    pub name: String,
    /// The innermost module that it stands in, if that is not the crate's root.
    pub module: Option<String>,
    /// The name that this one is an alias or an import of.
    pub stands_for: Option<String>,
    pub is_pub: bool,
    /// The bytes of its file that say how visible it is, or the place for them.
    pub visibility: std::ops::Range<usize>,
    pub is_struct: bool,
    pub has_fields: bool,
    /// Stands for whatever items a macro makes. Its head is the whole call.
    pub is_macro_call: bool,
    /// Its head as written, on one line.
    pub declaration: String,
    /// A function's types, without the names of its parameters.
    pub types: Option<String>,
    pub file: String,
    pub line: usize,
    /// Where rustc would call it unreachable, as lines and columns. For a field, its struct's head.
    pub head: std::ops::RangeInclusive<(usize, usize)>,
}

/// A file that cannot be parsed adds nothing: rustc has the last word on syntax.
pub fn survey(sources: &Sources) -> Vec<Item> {
    let mut survey = Survey {
        sources,
        file: String::new(),
        module: None,
        items: Vec::new(),
    };
    let folder = sources
        .main_file
        .rsplit_once('/')
        .map(|(folder, _)| format!("{folder}/"));
    survey.file(&sources.main_file, &folder.unwrap_or_default());
    survey.items
}

struct Survey<'a> {
    sources: &'a Sources,
    file: String,
    module: Option<String>,
    items: Vec<Item>,
}

impl Survey<'_> {
    /// `folder` is where the file's own modules lie.
    fn file(&mut self, name: &str, folder: &str) {
        let parsed = self
            .sources
            .files
            .get(name)
            .and_then(|text| syn::parse_file(text).ok());
        if let Some(parsed) = parsed.filter(|parsed| is_compiled(&parsed.attrs)) {
            let outer = std::mem::replace(&mut self.file, name.to_owned());
            parsed.items.iter().for_each(|item| self.item(item, folder));
            self.file = outer;
        }
    }

    fn item(&mut self, item: &syn::Item, folder: &str) {
        use syn::Item as I;
        let (attrs, vis, ident) = match item {
            I::Const(item) => (&item.attrs, &item.vis, &item.ident),
            I::Enum(item) => (&item.attrs, &item.vis, &item.ident),
            I::ExternCrate(item) => (&item.attrs, &item.vis, &item.ident),
            I::Mod(item) => (&item.attrs, &item.vis, &item.ident),
            I::Static(item) => (&item.attrs, &item.vis, &item.ident),
            I::Struct(item) => (&item.attrs, &item.vis, &item.ident),
            I::Trait(item) => (&item.attrs, &item.vis, &item.ident),
            I::Type(item) => (&item.attrs, &item.vis, &item.ident),
            I::Union(item) => (&item.attrs, &item.vis, &item.ident),
            I::Fn(item) if is_compiled(&item.attrs) => {
                return self.function(None, &item.vis, &item.sig);
            }
            I::Impl(block) if is_compiled(&block.attrs) && block.trait_.is_none() => {
                return self.methods(block);
            }
            I::Use(item) if is_compiled(&item.attrs) && is_pub(&item.vis) => {
                return self.imports(&item.vis, &item.tree);
            }
            I::Macro(item) if is_compiled(&item.attrs) && has(&item.attrs, "macro_export") => {
                let name = item
                    .ident
                    .as_ref()
                    .map(|ident| format!("{ident}!"))
                    .unwrap_or_default();
                self.add(name, &Visibility::Inherited, item.mac.path.span())
                    .is_pub = true;
                return;
            }
            I::Macro(item) if item.ident.is_none() => return self.macro_call(&item.mac),
            _ => return,
        };
        if !is_compiled(attrs) {
            return;
        }
        let added = self.add(ident.to_string(), vis, ident.span());
        if let I::Struct(item) = item {
            (added.is_struct, added.has_fields) = (true, !item.fields.is_empty());
            added.visibility = place(vis, item.struct_token.span);
        }
        match item {
            I::Type(alias) => added.stands_for = type_name(&alias.ty),
            I::Struct(item) if added.is_pub => {
                let head = added.head.clone();
                self.fields(&ident.to_string(), &item.fields, &head);
            }
            I::Mod(module) => self.module(module, folder),
            _ => {}
        }
    }

    fn module(&mut self, module: &syn::ItemMod, folder: &str) {
        let inner = format!("{folder}{}/", module.ident);
        let outer = self.module.replace(module.ident.to_string());
        if let Some((_, items)) = &module.content {
            for item in items {
                self.item(item, &inner);
            }
        } else {
            self.file(&format!("{folder}{}.rs", module.ident), &inner);
            self.file(&format!("{inner}mod.rs"), &inner);
        }
        self.module = outer;
    }

    fn fields(
        &mut self,
        owner: &str,
        fields: &Fields,
        head: &std::ops::RangeInclusive<(usize, usize)>,
    ) {
        for (number, field) in fields.iter().enumerate() {
            if is_pub(&field.vis) && is_compiled(&field.attrs) {
                let name = field
                    .ident
                    .as_ref()
                    .map_or(number.to_string(), ToString::to_string);
                self.add(format!("{owner}::{name}"), &field.vis, field.ty.span())
                    .head = head.clone();
            }
        }
    }

    fn methods(&mut self, block: &syn::ItemImpl) {
        let owner = type_name(&block.self_ty).unwrap_or_default();
        for item in &block.items {
            match item {
                ImplItem::Fn(item) if is_compiled(&item.attrs) => {
                    self.function(Some(&owner), &item.vis, &item.sig);
                }
                ImplItem::Const(item) if is_compiled(&item.attrs) => {
                    self.add(
                        format!("{owner}::{}", item.ident),
                        &item.vis,
                        item.ident.span(),
                    );
                }
                ImplItem::Macro(item) => self.macro_call(&item.mac),
                _ => {}
            }
        }
    }

    fn macro_call(&mut self, call: &syn::Macro) {
        let name = call.path.to_token_stream().to_string().replace(' ', "");
        self.add(format!("{name}!"), &Visibility::Inherited, call.span())
            .is_macro_call = true;
    }

    fn function(&mut self, owner: Option<&str>, vis: &Visibility, signature: &Signature) {
        let mut types = TokenStream::new();
        for input in &signature.inputs {
            match input {
                FnArg::Receiver(receiver) => types.extend(match &receiver.kind {
                    ReceiverKind::Reference(_, life, is_mut) => quote!(& #life #is_mut Self),
                    ReceiverKind::Typed(_, written) => written.to_token_stream(),
                    _ => quote!(Self),
                }),
                FnArg::Typed(parameter) => parameter.ty.to_tokens(&mut types),
            }
            types.extend(quote!(,));
        }
        signature.output.to_tokens(&mut types);
        let types = types
            .to_string()
            .replace("Self", owner.unwrap_or("Self"))
            .replace(' ', "");
        let name = owner.map_or(signature.ident.to_string(), |owner| {
            format!("{owner}::{}", signature.ident)
        });
        self.add(name, vis, signature.span()).types =
            Some(types.trim_end_matches("->()").to_owned());
    }

    fn imports(&mut self, vis: &Visibility, tree: &UseTree) {
        match tree {
            UseTree::Path(path) => self.imports(vis, &path.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.imports(vis, tree)),
            UseTree::Name(name) => {
                let import = self.add(name.ident.to_string(), vis, name.span());
                import.stands_for = Some(import.name.clone());
            }
            UseTree::Rename(new) => {
                self.add(new.rename.to_string(), vis, new.span()).stands_for =
                    Some(new.ident.to_string());
            }
            // What it re-exports is listed where it is declared.
            UseTree::Glob(glob) => self.add(GLOB.to_owned(), vis, glob.span()).is_pub = false,
        }
    }

    /// Adds an item whose head runs from `vis` to the end of `last`.
    fn add(&mut self, name: String, vis: &Visibility, last: Span) -> &mut Item {
        let first = if matches!(vis, Visibility::Inherited) {
            last
        } else {
            vis.span()
        };
        let text = first
            .join(last)
            .and_then(|head| head.source_text())
            .unwrap_or_default();
        let declaration = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (start, end) = (first.start(), last.end());
        self.items.push(Item {
            name,
            module: self.module.clone(),
            stands_for: None,
            is_pub: is_pub(vis),
            visibility: place(vis, last),
            is_struct: false,
            has_fields: false,
            is_macro_call: false,
            declaration: declaration.replace("( ", "(").replace(", )", ")"),
            types: None,
            file: self.file.clone(),
            line: start.line,
            head: (start.line, start.column)..=(end.line, end.column),
        });
        self.items.last_mut().expect("one was just added")
    }
}

/// The bytes of `vis`, which stands or would stand before `next`.
fn place(vis: &Visibility, next: Span) -> std::ops::Range<usize> {
    match vis {
        Visibility::Inherited => next.byte_range().start..next.byte_range().start,
        _ => vis.span().byte_range(),
    }
}

fn is_pub(vis: &Visibility) -> bool {
    matches!(vis, Visibility::Public(_))
}

fn has(attrs: &[Attribute], name: &str) -> bool {
    attrs.iter().any(|attr| attr.path().is_ident(name))
}

/// Whether the item is surely in a graded build. One under a `cfg` is left out, so that it is never
/// held against the student.
fn is_compiled(attrs: &[Attribute]) -> bool {
    let is_doubtful = |attr: &Attribute| {
        let condition = attr
            .meta
            .require_list()
            .map(|list| list.tokens.to_string().replace(' ', ""));
        attr.path().is_ident("cfg") && !condition.is_ok_and(|condition| condition == "not(test)")
    };
    !has(attrs, "test") && !attrs.iter().any(is_doubtful)
}

fn type_name(ty: &Type) -> Option<String> {
    let Type::Path(path) = ty else { return None };
    path.path
        .segments
        .last()
        .map(|segment| segment.ident.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_receiver_has_one_type_however_it_is_written() {
        for (receiver, types) in [
            ("self", "A,"),
            ("mut self", "A,"),
            ("&self", "&A,"),
            ("self: &Self", "&A,"),
            ("&mut self", "&mutA,"),
            ("&'static self", "&'staticA,"),
        ] {
            let source = format!("impl A {{ fn f({receiver}) {{}} }}");
            let items = survey(&Sources {
                main_file: "lib.rs".to_owned(),
                files: [("lib.rs".to_owned(), source)].into(),
            });
            assert_eq!(items[0].types.as_deref(), Some(types), "{receiver}");
        }
    }
}
