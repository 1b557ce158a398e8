//! The IR as text, for `explain!` and for the tests of the passes.

use std::collections::HashMap;
use std::fmt::{self, Display};

use super::{Access, Block, Constant, Direction, Function, Instruction, Module, Op, Space, Sweep, Type, Value};

impl Display for Module {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let functions: Vec<String> = self.functions.iter().map(|function| self.print(function)).collect();
        formatter.write_str(&functions.join("\n"))
    }
}

impl Module {
    /// Prints a function whose callees are this module's.
    pub fn print(&self, function: &Function) -> String {
        let mut printer = Printer { module: self, function, numbers: HashMap::new(), text: String::new() };
        let parameters: Vec<String> = (function.body.parameters.iter().zip(&function.access))
            .map(|(&value, access)| match access {
                Access::Value => printer.definition(value),
                _ => format!("{} {}", printer.definition(value), format!("{access:?}").to_lowercase()),
            })
            .collect();
        printer.line(0, &format!("fn {}({}) {{", function.name, parameters.join(", ")));
        printer.block(&function.body, 1, "return");
        printer.line(0, "}");
        printer.text
    }
}

impl Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Float(width) => formatter.write_str(width.name()),
            Self::Int(int) => formatter.write_str(int.name()),
            Self::Bool => formatter.write_str("bool"),
            Self::Lanes(width, count) => write!(formatter, "{}x{count}", width.name()),
            Self::Mask => formatter.write_str("mask"),
            Self::Pointer(bank, root) => {
                write!(formatter, "*{}{}", if root.frozen { "frozen " } else { "" }, bank.name())?;
                match root.space {
                    Space::Heap => Ok(()),
                    Space::Tape => formatter.write_str("@tape"),
                    Space::Parameter(position) => write!(formatter, "@{position}"),
                }
            }
        }
    }
}

struct Printer<'a> {
    module: &'a Module,
    function: &'a Function,
    /// Values are numbered as they appear, so that the text does not depend on what earlier passes discarded.
    numbers: HashMap<Value, usize>,
    text: String,
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        self.text += &format!("{}{}\n", "  ".repeat(depth), line.trim_end());
    }

    fn value(&mut self, value: Value) -> String {
        let next = self.numbers.len();
        let number = *self.numbers.entry(value).or_insert(next);
        match self.function.values.name(value) {
            Some(name) => format!("%{name}.{number}"),
            None => format!("%{number}"),
        }
    }

    fn definition(&mut self, value: Value) -> String {
        format!("{}: {}", self.value(value), self.function.values.ty(value))
    }

    fn list(&mut self, values: &[Value], show: fn(&mut Self, Value) -> String) -> String {
        values.iter().map(|&value| show(self, value)).collect::<Vec<_>>().join(", ")
    }

    fn block(&mut self, block: &Block, depth: usize, ending: &str) {
        block.instructions.iter().for_each(|instruction| self.instruction(instruction, depth));
        if !block.yields.is_empty() {
            let yields = self.list(&block.yields, Self::value);
            self.line(depth, &format!("{ending} {yields}"));
        }
    }

    fn instruction(&mut self, instruction: &Instruction, depth: usize) {
        let mut line = self.list(&instruction.results, Self::definition);
        if !line.is_empty() {
            line += " = ";
        }
        line += &format!("{} {}", self.mnemonic(&instruction.op), self.list(&instruction.operands, Self::value));
        for block in &instruction.blocks {
            line = format!("{} {{", line.trim_end());
            if !block.parameters.is_empty() {
                line += &format!(" |{}|", self.list(&block.parameters, Self::value));
            }
            self.line(depth, &line);
            self.block(block, depth + 1, "yield");
            line = "} else".to_owned();
        }
        self.line(depth, if instruction.blocks.is_empty() { &line } else { "}" });
    }

    fn mnemonic(&self, op: &Op) -> String {
        match op {
            Op::Constant(Constant::Float(bits)) => format!("{:?}", f64::from_bits(*bits)),
            Op::Constant(Constant::Int(number)) => number.to_string(),
            Op::Constant(Constant::Bool(truth)) => truth.to_string(),
            Op::External(text) => format!("external {text}"),
            Op::Binary(binary) => snake_case(binary),
            Op::Wrapping(binary) => format!("wrapping_{}", snake_case(binary)),
            Op::Compare(comparison) => snake_case(comparison),
            Op::Method(name) => format!(".{name}"),
            Op::Assert(message) => format!("assert {message:?}"),
            Op::For(Direction::Ascending) => "for".to_owned(),
            Op::For(Direction::Descending) => "for_descending".to_owned(),
            Op::Call(callee, Sweep::Forward) if self.module.is_parallel(*callee) => {
                format!("call_in_parallel {}", self.module.name(*callee))
            }
            Op::Call(callee, Sweep::Forward) => format!("call {}", self.module.name(*callee)),
            Op::Call(callee, Sweep::Reverse) => format!("call_reverse {}", self.module.name(*callee)),
            Op::Partial(name, position) => format!("partial {name}[{position}]"),
            Op::Workspace(name) => format!("workspace.{name}"),
            Op::TapeHeight(bank) => format!("tape_height {}", bank.name()),
            Op::Forget(bank) => format!("forget {}", bank.name()),
            Op::Lane(position) => format!("lane[{position}]"),
            other => snake_case(other),
        }
    }
}

fn snake_case(variant: &impl fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
