//! Writes sweeps as Rust.
//!
//! The text is what `explain!` shows and what rustc compiles. It stands in a module of its own that imports only the
//! run-time crate's `sweeps`, so no name of the user's can change its meaning.

mod expressions;
mod statements;
mod windows;

use std::collections::HashMap;

use crate::ir::{Access, Callee, Function, Module, Op, Space, Sweep, Type, Value};
use expressions::Expression;
pub use statements::from_cell;
use windows::Windows;

/// Writes the sweeps of one module.
pub struct Emitter<'m> {
    module: &'m Module,
    /// The expressions and types of the constants that the sweeps read, as `Outside::constant_0()` and so on.
    pub externals: Vec<(String, Type)>,
}

impl<'m> Emitter<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, externals: Vec::new() }
    }

    /// One sweep of the module's function at `index`. For a wrapped one it is that of the body alone.
    pub fn sweep(&mut self, index: usize, sweep: Sweep, function: &Function) -> String {
        let name = if self.module.is_wrapped(index) { body_name } else { sweep_name };
        let name = name(self.module, index, sweep);
        self.writer(function).function(&name, sweep)
    }

    /// A function that needs no workspace, to be inlined.
    pub fn formula(&mut self, name: &str, function: &Function) -> String {
        self.writer(function).formula(name)
    }

    fn writer<'w>(&'w mut self, function: &'w Function) -> Writer<'w, 'm> {
        let windows = Windows::new(function);
        let inlined = expressions::inlined(function, &windows);
        Writer {
            emitter: self,
            function,
            windows,
            inlined,
            expressions: HashMap::new(),
            names: 0,
            depth: 0,
            text: String::new(),
        }
    }
}

/// A name that is taken gets a number at its very end, where no other function's name can have one.
pub fn sweep_name(module: &Module, index: usize, sweep: Sweep) -> String {
    let name = identifier(&module.functions[index].name);
    let is_taken = module.functions[..index].iter().any(|earlier| identifier(&earlier.name) == name);
    let number = if is_taken { index.to_string() } else { String::new() };
    format!("{name}_{}{number}", method_name(sweep))
}

/// The name of a sweep of the body of a checkpoint or a parallel loop.
pub fn body_name(module: &Module, index: usize, sweep: Sweep) -> String {
    sweep_name(module, index, sweep) + "_body"
}

pub fn method_name(sweep: Sweep) -> &'static str {
    match sweep {
        Sweep::Forward => "forward",
        Sweep::Reverse => "reverse",
    }
}

/// The head of a sweep, in parts.
pub struct Head {
    pub generics: String,
    /// Each with its name and its type, after the workspace.
    pub parameters: Vec<(String, String)>,
    pub result: String,
}

impl Head {
    /// A borrowed pointer is passed as its root and, to the forward sweep, its position.
    pub fn new(parameters: impl IntoIterator<Item = (String, Type, Access)>, results: &[Type], sweep: Sweep) -> Self {
        let result = tuple(results.iter().map(|&ty| type_name(ty)));
        let mut head = Self { generics: "M: Mode".to_owned(), parameters: Vec::new(), result };
        for (position, (name, ty, access)) in parameters.into_iter().enumerate() {
            if let (Type::Pointer(bank, root), Access::Borrowed) = (ty, access) {
                let position = if let Space::Parameter(position) = root.space { position.into() } else { position };
                head.generics += &format!(", R{position}: Root<{}>", bank.name());
                head.parameters.push((format!("root{position}"), format!("R{position}")));
            }
            if access != Access::Borrowed || sweep == Sweep::Forward {
                head.parameters.push((name, type_name(ty)));
            }
        }
        head
    }
}

pub fn type_name(ty: Type) -> String {
    match ty {
        Type::Float(width) => format!("Num<{}, M>", width.name()),
        Type::Lanes(width, count) => format!("Lanes<{}, M, {count}>", width.name()),
        Type::Mask => "Mask".to_owned(),
        Type::Pointer(..) => "usize".to_owned(),
        Type::Int(_) | Type::Bool => ty.to_string(),
    }
}

/// One item stands for itself.
pub fn tuple(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() == 1 { items.remove(0) } else { format!("({})", items.join(", ")) }
}

fn identifier(name: &str) -> String {
    let words = name.trim_start_matches("r#").split(|letter: char| !letter.is_ascii_alphanumeric());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase();
    if name.starts_with(|letter: char| letter.is_ascii_alphabetic()) { name } else { format!("v{name}") }
}

struct Writer<'w, 'm> {
    emitter: &'w mut Emitter<'m>,
    function: &'w Function,
    windows: Windows<'w>,
    /// By value: whether it is written where it is used, and not bound to a name.
    inlined: Vec<bool>,
    expressions: HashMap<Value, Expression>,
    names: usize,
    depth: usize,
    text: String,
}

impl Writer<'_, '_> {
    fn function(mut self, name: &str, sweep: Sweep) -> String {
        let Function { body, access, values, .. } = self.function;
        let parameters =
            body.parameters.iter().zip(access).map(|(&value, &access)| (self.name(value), values.ty(value), access));
        let head = Head::new(parameters.collect::<Vec<_>>(), &values.types(&body.yields), sweep);

        self.open(&format!("pub fn {name}<{}>(", head.generics));
        self.line("workspace: &mut Workspace<M>,");
        head.parameters.iter().for_each(|(name, ty)| self.line(&format!("{name}: {ty},")));
        self.depth -= 1;
        self.open(&if body.yields.is_empty() { ") {".to_owned() } else { format!(") -> {} {{", head.result) });
        self.dispatched(body);
        self.close("}");
        self.text
    }

    fn formula(mut self, name: &str) -> String {
        let Function { body, values, .. } = self.function;
        // Written into one arm of a selection, a sine could not be shared with a partial.
        body.walk(&mut |each| {
            if let Op::Method(_) = each.op {
                self.inlined[each.results[0].index()] = false;
            }
        });
        let declare = |&value: &Value| format!("{}: {},", self.name(value), type_name(values.ty(value)));
        let parameters: String = body.parameters.iter().map(declare).collect();
        let result = tuple(values.types(&body.yields).into_iter().map(type_name));
        self.line("#[cfg_attr(not(debug_assertions), inline(always))]");
        self.open(&format!("fn {name}<M: Mode>({parameters}) -> {result} {{"));
        self.dispatched(body);
        self.close("}");
        self.text
    }

    fn callee(&self, callee: Callee, sweep: Sweep) -> String {
        match callee {
            Callee::Local(index) => sweep_name(self.emitter.module, index, sweep),
            Callee::Foreign(index) => {
                let foreign = &self.emitter.module.foreign[index];
                format!("/* {} */ callee::<{:#x}, _>().{}", identifier(&foreign.name), foreign.key, method_name(sweep))
            }
        }
    }

    fn external(&mut self, text: &str, ty: Type) -> String {
        let externals = &mut self.emitter.externals;
        let position = externals.iter().position(|known| known.0 == text && known.1 == ty).unwrap_or_else(|| {
            externals.push((text.to_owned(), ty));
            externals.len() - 1
        });
        format!("Outside::constant_{position}()")
    }

    /// A number keeps every name apart from the others, from keywords and from what is imported.
    fn fresh_name(&mut self, hint: &str) -> String {
        self.names += 1;
        format!("{}_{}", identifier(hint), self.names)
    }

    fn name(&mut self, value: Value) -> String {
        let name = self.fresh_name(self.function.values.name(value).unwrap_or("v"));
        self.expressions.insert(value, Expression::atom(name.clone()));
        name
    }

    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    fn open(&mut self, line: &str) {
        self.line(line);
        self.depth += 1;
    }

    fn close(&mut self, line: &str) {
        self.depth -= 1;
        self.line(line);
    }
}
