//! A twin repeats the items of its function's body, so a static that holds state would exist twice.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::{Block, ItemStatic, Macro, StaticMutability, Stmt};

use super::types::last_name;
use crate::syntax::mentions;
use crate::syntax::visit::{self, Visit};

/// An error for each such static among the block's own items.
pub fn refusals(block: &Block) -> TokenStream {
    let mut search = Search::default();
    for statement in &block.stmts {
        if matches!(statement, Stmt::Item(_) | Stmt::Macro(_)) {
            search.visit_stmt(statement);
        }
    }
    search.0
}

/// A `OnceLock` or a `LazyLock` alone is a cache, and a second one gets the same contents.
fn holds_state(name: &Ident) -> bool {
    let name = name.to_string();
    name.starts_with("Atomic") || matches!(&*name, "Mutex" | "RwLock" | "Once")
}

#[derive(Default)]
struct Search(TokenStream);

impl Search {
    fn refuse(&mut self, place: impl ToTokens) {
        let advice = "differentiated code would get a second copy of this state; declare it outside the function";
        self.0.extend(syn::Error::new_spanned(place, advice).into_compile_error());
    }
}

impl Visit<'_> for Search {
    fn visit_item_static(&mut self, item: &ItemStatic) {
        if matches!(item.mutability, StaticMutability::Mut(_)) || mentions(&item.ty, &holds_state) {
            self.refuse(&item.ident);
        }
        visit::visit_item_static(self, item);
    }

    fn visit_macro(&mut self, call: &Macro) {
        if last_name(&call.path) == "thread_local" {
            self.refuse(&call.path);
        }
    }
}
