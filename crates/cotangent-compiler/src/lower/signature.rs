//! Flattens a Rust signature. This is a function of its types alone, so callers in other units arrive at the same.

use std::rc::Rc;

use super::layout::{Layout, Shape};
use crate::ir::{Access, Bank, Signature};

/// The scalars of the parameters come in order. The results are the scalars of the Rust result, and then those of each
/// parameter that is copied back.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub layout: Rc<Layout>,
    /// It is a `&mut T` that is passed as the scalars of `T`, whose final values are further results. That is so
    /// unless `T` is large, or the signature has a `&mut` anywhere but at the top of a parameter.
    pub is_copied_back: bool,
    /// Its callers vouch that nothing behind it has a derivative. See Note [Constant parameters].
    pub is_constant: bool,
}

impl Parameter {
    /// The layout of what is passed.
    pub fn passed(&self) -> &Rc<Layout> {
        match &self.layout.shape {
            Shape::Mutable(target) if self.is_copied_back => target,
            _ => &self.layout,
        }
    }
}

pub(super) fn flatten(layouts: Vec<Rc<Layout>>, result: &Layout) -> (Vec<Parameter>, Signature) {
    let may_escape = result.can_write() || layouts.iter().flat_map(|layout| layout.parts()).any(Layout::can_write);
    let parameter = |layout: Rc<Layout>| {
        let is_copied_back = !may_escape && matches!(&layout.shape, Shape::Mutable(target) if !target.is_large);
        Parameter { layout, is_copied_back, is_constant: false }
    };
    let parameters: Vec<Parameter> = layouts.into_iter().map(parameter).collect();
    let mut signature = Signature { parameters: Vec::new(), results: result.scalars.clone() };
    for parameter in &parameters {
        let (passed, mut access) = (parameter.passed(), Vec::new());
        pointer_access(
            passed,
            if is_borrowed(&parameter.layout) { Access::Borrowed } else { Access::Mutable },
            &mut access,
        );
        let access = passed
            .scalars
            .iter()
            .zip(access)
            .map(|(&ty, access)| (ty, if ty.is_pointer() { access } else { Access::Value }));
        signature.parameters.extend(access);
        signature.results.extend(passed.scalars.iter().filter(|_| parameter.is_copied_back));
    }
    (parameters, signature)
}

pub(super) fn is_borrowed(layout: &Layout) -> bool {
    let element = match &layout.shape {
        Shape::Slice { element, is_mutable: false } => element,
        Shape::Shared(target) if let Shape::Vec(element) = &target.shape => element,
        _ => return false,
    };
    element.banks().all(|bank| bank != Bank::Word)
}

/// Appends, for each scalar, the access that it would have as a pointer.
fn pointer_access(layout: &Layout, around: Access, access: &mut Vec<Access>) {
    let is_shared = matches!(layout.shape, Shape::Shared(_) | Shape::Slice { is_mutable: false, .. });
    let own = if is_shared && around == Access::Mutable { Access::Shared } else { around };
    match &layout.shape {
        Shape::Shared(target) => pointer_access(target, own, access),
        Shape::Array(element, count) if !layout.is_large && !layout.scalars.is_empty() => {
            (0..*count).for_each(|_| pointer_access(element, own, access));
        }
        _ if !layout.is_large && !layout.variants.is_empty() => {
            access.extend(layout.tag().map(|_| Access::Value));
            layout.fields().for_each(|field| pointer_access(&field.layout, own, access));
        }
        _ => access.extend(layout.scalars.iter().map(|_| own)),
    }
}
