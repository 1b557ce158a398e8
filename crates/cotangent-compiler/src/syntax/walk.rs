//! `syn`'s two visitors, behind `dyn`.
//!
//! `syn`'s own are generic, so each visitor would compile a copy of the whole traversal, in every user's cold build.
//! These share one. To override or call another of `syn`'s methods, add it to a list below.

pub mod visit {
    macro_rules! hooks {
        ($($hook:ident: $Node:ty,)*) => {
            pub trait Visit<'ast>: Erase<'ast> {
                $(fn $hook(&mut self, node: &'ast $Node) { $hook(self.erased(), node) })*
            }

            impl<'ast> syn::visit::Visit<'ast> for dyn Visit<'ast> + '_ {
                $(fn $hook(&mut self, node: &'ast $Node) { Visit::$hook(self, node) })*
            }

            $(pub fn $hook<'ast>(visitor: &mut dyn Visit<'ast>, node: &'ast $Node) { syn::visit::$hook(visitor, node) })*
        };
    }

    hooks! {
        visit_attribute: syn::Attribute,
        visit_block: syn::Block,
        visit_expr: syn::Expr,
        visit_expr_closure: syn::ExprClosure,
        visit_expr_method_call: syn::ExprMethodCall,
        visit_expr_path: syn::ExprPath,
        visit_ident: syn::Ident,
        visit_item: syn::Item,
        visit_item_static: syn::ItemStatic,
        visit_local: syn::Local,
        visit_local_init: syn::LocalInit,
        visit_macro: syn::Macro,
        visit_member: syn::Member,
        visit_pat: syn::Pat,
        visit_pat_ident: syn::PatIdent,
        visit_path: syn::Path,
        visit_signature: syn::Signature,
        visit_stmt: syn::Stmt,
        visit_type: syn::Type,
        visit_type_param_bound: syn::TypeParamBound,
        visit_type_path: syn::TypePath,
        visit_type_reference: syn::TypeReference,
    }

    /// Lets a default method make a `dyn` of `self`.
    pub trait Erase<'ast> {
        fn erased(&mut self) -> &mut dyn Visit<'ast>;
    }

    impl<'ast, V: Visit<'ast>> Erase<'ast> for V {
        fn erased(&mut self) -> &mut dyn Visit<'ast> {
            self
        }
    }
}

pub mod visit_mut {
    macro_rules! hooks {
        ($($hook:ident: $Node:ty,)*) => {
            pub trait VisitMut: Erase {
                $(fn $hook(&mut self, node: &mut $Node) { $hook(self.erased(), node) })*

                fn visit_attributes_mut(&mut self, attributes: &mut Vec<syn::Attribute>) {
                    attributes.iter_mut().for_each(|attribute| self.visit_attribute_mut(attribute));
                }
            }

            impl syn::visit_mut::VisitMut for dyn VisitMut + '_ {
                $(fn $hook(&mut self, node: &mut $Node) { VisitMut::$hook(self, node) })*

                fn visit_attributes_mut(&mut self, attributes: &mut Vec<syn::Attribute>) {
                    VisitMut::visit_attributes_mut(self, attributes);
                }
            }

            $(pub fn $hook(visitor: &mut dyn VisitMut, node: &mut $Node) { syn::visit_mut::$hook(visitor, node) })*
        };
    }

    hooks! {
        visit_angle_bracketed_generic_arguments_mut: syn::AngleBracketedGenericArguments,
        visit_attribute_mut: syn::Attribute,
        visit_block_mut: syn::Block,
        visit_bound_lifetimes_mut: syn::BoundLifetimes,
        visit_expr_mut: syn::Expr,
        visit_expr_closure_mut: syn::ExprClosure,
        visit_expr_path_mut: syn::ExprPath,
        visit_field_pat_mut: syn::FieldPat,
        visit_field_value_mut: syn::FieldValue,
        visit_generic_argument_mut: syn::GenericArgument,
        visit_generics_mut: syn::Generics,
        visit_ident_mut: syn::Ident,
        visit_item_mut: syn::Item,
        visit_lifetime_mut: syn::Lifetime,
        visit_macro_mut: syn::Macro,
        visit_parenthesized_generic_arguments_mut: syn::ParenthesizedGenericArguments,
        visit_pat_mut: syn::Pat,
        visit_pat_ident_mut: syn::PatIdent,
        visit_path_mut: syn::Path,
        visit_path_segment_mut: syn::PathSegment,
        visit_return_type_mut: syn::ReturnType,
        visit_signature_mut: syn::Signature,
        visit_stmt_mut: syn::Stmt,
        visit_trait_item_type_mut: syn::TraitItemType,
        visit_type_mut: syn::Type,
        visit_type_fn_ptr_mut: syn::TypeFnPtr,
        visit_type_param_bound_mut: syn::TypeParamBound,
        visit_type_reference_mut: syn::TypeReference,
        visit_where_clause_mut: syn::WhereClause,
    }

    pub trait Erase {
        fn erased(&mut self) -> &mut dyn VisitMut;
    }

    impl<V: VisitMut> Erase for V {
        fn erased(&mut self) -> &mut dyn VisitMut {
            self
        }
    }
}
