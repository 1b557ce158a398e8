//! Tells the run-time crate where the pointers in a value are.

use std::rc::Rc;

use crate::ir::Bank;
use crate::lower::{Layout, Shape};

/// The run-time crate's `Reference`s for the words of these values, as they are passed. Each says whether it counts.
pub fn in_record<'l>(values: impl Iterator<Item = (&'l Rc<Layout>, bool)>) -> String {
    let (mut text, mut at) = (String::new(), 0);
    for (layout, counts) in values {
        text.extend(counts.then(|| passed(layout, at, false)));
        at += layout.scalars.iter().filter(|ty| ty.bank() == Bank::Word).count();
    }
    text
}

fn passed(layout: &Layout, at: usize, is_shared: bool) -> String {
    if layout.is_large { pointer(layout, "One", at, is_shared) } else { stored(layout, at, is_shared) }
}

/// The same for a value that lies in cells from the word `at` on.
pub fn stored(layout: &Layout, at: usize, is_shared: bool) -> String {
    let words = Bank::Word.index();
    let around = |head: String, inner: String| match inner.is_empty() {
        true => inner,
        false => format!("Reference::{head}, inner: &[{inner}] }}, "),
    };
    match &layout.shape {
        Shape::Vec(element) => pointer(element, "Vec", at, is_shared),
        Shape::Slice { element, is_mutable } => pointer(element, "Slice", at, is_shared || !is_mutable),
        Shape::Mutable(target) => pointer(target, "One", at, is_shared),
        Shape::Shared(target) => passed(target, at, true),
        Shape::Array(element, length) => {
            let head = format!("Array {{ at: {at}, length: {length}, stride: {}", element.cells[words]);
            around(head, stored(element, 0, is_shared))
        }
        // The library's, which starts with a slice.
        Shape::Opaque
            if let [share] = &layout.variants[..]
                && share.name == "Share" =>
        {
            pointer(share.fields[0].layout.parts()[0], "Share", at, true)
        }
        _ => {
            let variants = layout.variants.iter().enumerate().map(|(tag, variant)| {
                let fields = variant.fields.iter();
                let fields =
                    fields.map(|field| stored(&field.layout, at + field.first_cells[words], is_shared)).collect();
                if layout.tag().is_some() { around(format!("Variant {{ at: {at}, tag: {tag}"), fields) } else { fields }
            });
            variants.collect()
        }
    }
}

fn pointer(target: &Layout, extent: &str, at: usize, is_shared: bool) -> String {
    let (cells, inner) = (target.cells, stored(target, 0, is_shared));
    format!(
        "Reference::To {{ at: {at}, cells: {cells:?}, extent: Extent::{extent}, is_shared: {is_shared}, inner: &[{inner}] }}, "
    )
}
