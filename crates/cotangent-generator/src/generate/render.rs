//! Turns a program into the Rust that is checked.

use super::{Program, types};

/// Calls `entry` in each way. `data` and `n` are captured, and so are constants.
const SUBJECT: &str = "
pub const SUBJECT: cotangent_generator::check::Subject = {
    use cotangent_generator::check::{Input, Subject};
    use program::entry;
    Subject {
        decline: || cotangent::explain!(entry).reason().map(str::to_owned),
        plain: |at| entry(&at.z, at.n, &at.data, at.state.clone(), at.s, &at.y, &at.x),
        traced: |at| traced::entry(&at.z, at.n, &at.data, at.state.clone(), at.s, &at.y, &at.x),
        wide: |at, z| WIDE::entry(NARROW, at.n, &at.data, at.state.clone(), at.s, &at.y, &at.x),
        has_f32: HAS_F32,
        reverse: |at| {
            let (data, n) = (&at.data[..], at.n);
            cotangent::value_and_gradient!(
                |z: &[f32], state: Vec<f64>, s: f64, y: &[f64], x: &[f64]| entry(z, n, data, state, s, y, x),
                &at.z, at.state.clone(), at.s, &at.y, &at.x
            )
        },
        taped: |at| {
            let (data, n) = (&at.data[..], at.n);
            cotangent::value_and_gradient!(
                |z: &[f32], state: Vec<f64>, s: f64, y: &[f64], x: &[f64]| 1.0 * entry(z, n, data, state, s, y, x),
                &at.z, at.state.clone(), at.s, &at.y, &at.x
            )
        },
        take_direct_run: cotangent::__private::take_direct_run,
        without_sweeps: |run| cotangent::__private::without_sweeps(run),
        forward: |at, (dz, d_state, ds, dy, dx)| {
            let (data, n) = (&at.data[..], at.n);
            cotangent::jvp!(
                |z: &[f32], state: Vec<f64>, s: f64, y: &[f64], x: &[f64]| entry(z, n, data, state, s, y, x),
                &at.z => dz, at.state.clone() => d_state, at.s => ds, &at.y => dy, &at.x => dx
            )
        },
        second: SECOND_ORDER,
        take_direct_products: cotangent::__private::take_direct_products::<1>,
    }
};
";

/// Calls `hvp!` as `reverse` and `taped` call `gradient!`.
const SECOND_ORDER: &str = "Some([
    |at, (dz, d_state, ds, dy, dx)| {
        let (data, n) = (&at.data[..], at.n);
        let (value, gradient, product) = cotangent::value_gradient_and_hvp!(
            |z: &[f32], state: Vec<f64>, s: f64, y: &[f64], x: &[f64]| entry(z, n, data, state, s, y, x),
            &at.z => dz, at.state.clone() => d_state, at.s => ds, &at.y => dy, &at.x => dx
        );
        (value, [gradient, product])
    },
    |at, (dz, d_state, ds, dy, dx)| {
        let (data, n) = (&at.data[..], at.n);
        let (value, gradient, product) = cotangent::value_gradient_and_hvp!(
            |z: &[f32], state: Vec<f64>, s: f64, y: &[f64], x: &[f64]| 1.0 * entry(z, n, data, state, s, y, x),
            &at.z => dz, at.state.clone() => d_state, at.s => ds, &at.y => dy, &at.x => dx
        );
        (value, [gradient, product])
    },
])";

impl Program {
    /// The program as a user would write it.
    pub fn source(&self) -> String {
        let (outer, inner) = if self.is_one_unit { (ATTRIBUTE, "") } else { ("", ATTRIBUTE) };
        let functions: String = self.text().split('`').step_by(2).collect();
        let functions = functions.replace("pub fn", &format!("{inner}pub fn"));
        indent(&format!("{outer}mod program {{\n{}{functions}}}\n", self.structs(", cotangent::Differentiable")))
    }

    /// The contents of a module with the program, its traced copies, and the `SUBJECT` that calls them.
    pub fn module(&self) -> String {
        let traced = format!("use cotangent_generator::check::trace::*;\n{}{}", self.structs(""), self.text());
        let traced = indent(&traced.replace('`', ""));
        let mut module = format!("#![allow(warnings, clippy::all, unconditional_panic)]\n{}", self.source());
        module += &format!("mod traced {{\n{traced}}}\n");
        // The signature of `entry` has each once.
        let has_f32 = traced.matches("f32").count() > 1 || words(&traced).filter(|&word| word == "z").count() > 1;
        if has_f32 {
            module += &format!("mod wide {{\n{}}}\n", traced.replace("f32", "f64"));
        }
        let (wide, z) = if has_f32 { ("wide", "z") } else { ("traced", "&at.z") };
        let subject = SUBJECT.replace("SECOND_ORDER", if self.has_second_order { SECOND_ORDER } else { "None" });
        module + &subject.replace("WIDE", wide).replace("NARROW", z).replace("HAS_F32", &has_f32.to_string())
    }

    fn text(&self) -> String {
        self.lines.join("\n") + "\n"
    }

    fn structs(&self, more_derives: &str) -> String {
        let mut text = String::new();
        for types::Struct { name, derives, fields } in types::STRUCTS {
            if self.lines.iter().any(|line| line.contains(name)) {
                let fields: String = fields.iter().map(|(field, ty)| format!("pub {field}: {ty}, ")).collect();
                text += &format!("#[derive({derives}{more_derives})]\npub struct {name} {{ {fields}}}\n");
            }
        }
        text
    }
}

const ATTRIBUTE: &str = "#[cotangent::differentiable]\n";

/// How many more braces a line opens than it closes.
pub fn opened(line: &str) -> isize {
    line.matches('{').count() as isize - line.matches('}').count() as isize
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|each: char| !each.is_alphanumeric() && each != '_')
}

fn indent(text: &str) -> String {
    let mut depth = 0;
    let mut indented = String::new();
    for line in text.lines() {
        indented += &"    ".repeat((depth - isize::from(line.starts_with('}'))).max(0) as usize);
        indented.extend([line, "\n"]);
        depth += opened(line);
    }
    indented
}
