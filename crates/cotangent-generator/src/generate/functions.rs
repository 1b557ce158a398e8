//! Functions, methods, and calls to them.

use super::places::{Access, Variable};
use super::{Generator, Scope, types};

#[derive(Clone)]
pub struct Function {
    name: String,
    parameters: Vec<Variable>,
    result: String,
    /// A recursive function's last argument bounds its depth.
    is_recursive: bool,
    cost: usize,
}

/// About how many calls a recursion makes.
const RECURSIVE_CALLS: usize = 15;

/// The functions that return references, which a program gets if it calls them.
const LENDERS: [(&str, &str); 2] = [
    ("either", "<'a>(is_first: bool, a: &'a [R], b: &'a [R]) -> &'a [R] { if is_first { a } else { b } }"),
    ("second_half", "(a: &mut [R]) -> &mut [R] { let half = a.len() / 2; &mut a[half..] }"),
];

fn parameter(name: &str, ty: &str) -> Variable {
    let access = if ty.starts_with('&') && !ty.starts_with("&mut ") { Access::Read } else { Access::Write };
    let behind = ty.trim_start_matches("&mut ").trim_start_matches('&');
    Variable { name: name.to_owned(), ty: behind.to_owned(), access, is_reference: behind != ty }
}

impl Function {
    fn is_method(&self) -> bool {
        self.parameters[0].name == "self"
    }

    fn head(&self) -> String {
        let mut parameters = String::new();
        for Variable { name, ty, access, is_reference } in &self.parameters {
            let (binding, reference) = match (is_reference, access) {
                (false, _) => ("mut ", ""),
                (true, Access::Write) => ("", "&mut "),
                (true, _) => ("", "&"),
            };
            parameters += &match name.as_str() {
                "self" => format!("{binding}{reference}self, "),
                _ => format!("{binding}{name}: {reference}{ty}, "),
            };
        }
        let depth = if self.is_recursive { "depth: usize" } else { "" };
        let result = if self.result == "()" { String::new() } else { format!(" -> {}", self.result) };
        format!("pub fn {}({parameters}{depth}){result}", self.name)
    }
}

impl Generator {
    pub(super) fn program(&mut self, is_one_unit: bool) -> String {
        let mut text = String::new();
        for _ in 0..self.pick(&[0, 0, 1, 1, 2, 3]) {
            let mut helper = self.signature(is_one_unit);
            let fuel = self.pick(&[0, 1, 2, 3, 4, 8]);
            let definition = self.define(&helper, fuel);
            helper.cost = self.cost * if helper.is_recursive { RECURSIVE_CALLS } else { 1 };
            text += &match helper.is_method() {
                true => format!("impl {} {{\n{definition}}}\n", helper.parameters[0].ty),
                false => definition,
            };
            self.functions.push(helper);
        }
        let parameters = [
            ("z", "&[f32]"),
            ("n", "usize"),
            ("data", "&[f64]"),
            ("state", "Vec<f64>"),
            ("s", "f64"),
            ("y", "&[f64]"),
            ("x", "&[f64]"),
        ];
        let parameters = parameters.map(|(name, ty)| parameter(name, ty)).to_vec();
        let entry =
            Function { name: "entry".to_owned(), parameters, result: "f64".to_owned(), is_recursive: false, cost: 0 };
        let fuel = self.rng.usize(2..10);
        text += &self.define(&entry, fuel);
        for (name, rest) in LENDERS {
            for width in ["f64", "f32"] {
                // The copy that has `f64` for `f32` must not get two functions of one name.
                let (called, declared) = (format!("{name}_{width}"), format!("{name}_{}", &width[1..]));
                if text.contains(&called) {
                    text =
                        format!("pub fn {declared}{}\n{}", rest.replace('R', width), text.replace(&called, &declared));
                }
            }
        }
        text
    }

    fn signature(&mut self, is_one_unit: bool) -> Function {
        let width = self.width();
        let mut parameters = Vec::new();
        for position in 0..self.rng.usize(1..4) {
            let owner = types::STRUCTS.iter().find(|each| self.types.iter().any(|ty| ty.contains(each.name)));
            let receiver = owner.filter(|_| position == 0 && self.chance(0.7));
            let (name, ty) = match receiver {
                Some(owner) => ("self".to_owned(), owner.name.to_owned()),
                None if self.chance(0.4) => (self.fresh("p"), format!("[{width}]")),
                None => (self.fresh("p"), self.any_type(width)),
            };
            let passing = self.pick(&["", "", "&", "&mut "][if types::is_slice(&ty) { 2 } else { 0 }..]);
            parameters.push(parameter(&name, &format!("{passing}{ty}")));
        }
        let writes = parameters.iter().any(|each| each.is_reference && each.access == Access::Write);
        let result = match self.rng.usize(..4) {
            0 if writes => "()".to_owned(),
            0 | 1 => width.to_owned(),
            _ => self.any_type(width),
        };
        let is_recursive = self.chance(if is_one_unit { 0.3 } else { 0.15 });
        Function { name: self.fresh("helper"), parameters, result, is_recursive, cost: 1 }
    }

    fn define(&mut self, function: &Function, fuel: usize) -> String {
        self.scope = Scope { variables: function.parameters.clone(), loops: Vec::new(), depth: 2 };
        (self.fuel, self.cost, self.result) = (fuel, 1, function.result.clone());
        let mut body = self.statements(fuel.div_ceil(3));
        if function.is_recursive {
            let calls: String = (0..self.rng.usize(1..3)).filter_map(|_| self.recursion(function)).collect();
            body += &calls;
        }
        for helper in self.functions.clone().iter().rev().take(2) {
            body.extend(self.call(helper, None).map(|call| call + "\n"));
            body += &self.statements(1);
        }
        body += &self.statements(fuel);
        format!("{} {{\n{body}{}}}\n", function.head(), self.tail(function))
    }

    fn recursion(&mut self, function: &Function) -> Option<String> {
        let end = self.fill("if depth == 0 { $(return); }", "f64")?;
        Some(format!("{end}\n{}\n", self.call(function, Some("depth - 1"))?))
    }

    /// Gathers most variables into the result, or into what the caller lends.
    fn tail(&mut self, function: &Function) -> String {
        let width = if types::is_float(&function.result) { &function.result } else { self.width() };
        let mut text = format!("let mut total = 0.0_{width};\n");
        for variable in self.scope.variables.clone() {
            let is_input = variable.is_reference && variable.access == Access::Read;
            if self.chance(if is_input { 0.1 } else { 0.85 }) {
                text += &self.digest(&variable.whole(), &variable.ty, "total", width);
            }
        }
        if function.result == width {
            let bend = if function.name == "entry" { "" } else { self.pick(&["", ".sin()", ".atan()"]) };
            return format!("{text}total{bend}\n");
        }
        self.scope.variables.push(parameter("total", width));
        self.scope.depth = 2;
        text + &self.expression(&function.result).expect("a value of any type can be built") + "\n"
    }

    /// A statement that calls `function`, and keeps its result.
    pub(super) fn call(&mut self, function: &Function, depth: Option<&str>) -> Option<String> {
        let (loans, call) = self.call_template(function, depth)?;
        let template = match function.result.as_str() {
            "()" => format!("{loans}{call};"),
            result => format!("{loans}let mut $r = {call}; $(mut r: {result})"),
        };
        self.fill(&template, "f64")
    }

    pub(super) fn pure_call(&mut self, result: &str) -> Option<String> {
        let function = self.rng.choice(&self.functions).filter(|function| function.result == result)?.clone();
        let (_, call) = self.call_template(&function, None).filter(|(loans, _)| loans.is_empty())?;
        self.fill(&call, "f64")
    }

    /// The holes that bind what is lent, and the call. Shared arguments may overlap.
    fn call_template(&mut self, function: &Function, depth: Option<&str>) -> Option<(String, String)> {
        self.spend(function.cost)?;
        let mut loans = String::new();
        let mut arguments = Vec::new();
        for (at, Variable { ty, access, is_reference, .. }) in function.parameters.iter().enumerate() {
            let slice = types::element(ty).filter(|_| types::is_slice(ty));
            arguments.push(match (is_reference, access, slice) {
                (false, ..) => format!("$({ty})"),
                (true, Access::Write, Some(element)) => {
                    loans += &format!("$(lend p{at}: Seq<{element}>)");
                    format!("(&mut $p{at}[..])")
                }
                (true, Access::Write, None) => {
                    loans += &format!("$(lend p{at}: {ty})");
                    format!("(&mut $p{at})")
                }
                (true, _, Some(_)) => format!("$(&{ty})"),
                (true, ..) => format!("$[$(read p{at}: {ty})(&$p{at}) ~ (&$({ty}))]"),
            });
        }
        if function.is_recursive {
            arguments.push(depth.unwrap_or("$[2 ~ $(usize) % 4]").to_owned());
        }
        let receiver = if function.is_method() { arguments.remove(0) + "." } else { String::new() };
        Some((loans, format!("{receiver}{}({})", function.name, arguments.join(", "))))
    }
}
