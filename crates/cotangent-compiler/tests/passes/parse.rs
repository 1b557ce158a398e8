//! Reads the IR's printed form, as far as lowering makes it.

use std::collections::HashMap;

use cotangent_compiler::ir::*;

pub fn module(text: &str) -> Module {
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    let names: Vec<&str> = lines().filter_map(|line| Some(line.strip_prefix("fn ")?.split_once('(')?.0)).collect();
    let (mut module, mut lines) = (Module::default(), lines());
    while let Some(head) = lines.next() {
        let mut parser =
            Parser { lines: &mut lines, functions: &names, values: Values::default(), scope: HashMap::new() };
        let (name, parameters) = head["fn ".len()..head.len() - ") {".len()].split_once('(').unwrap();
        let (parameters, access): (Vec<Value>, Vec<Access>) =
            list(parameters).map(|each| parser.parameter(each)).unzip();
        let body = parser.block(parameters);
        module.functions.push(Function { name: name.to_owned(), access, body, values: parser.values });
    }
    module.functions.iter().for_each(|function| verify(&module, function).unwrap());
    module
}

fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

struct Parser<'p, 't> {
    lines: &'p mut dyn Iterator<Item = &'t str>,
    functions: &'p [&'t str],
    values: Values,
    scope: HashMap<&'t str, Value>,
}

impl<'t> Parser<'_, 't> {
    fn parameter(&mut self, text: &'t str) -> (Value, Access) {
        let kinds = [
            (" borrowed", Access::Borrowed),
            (" shared", Access::Shared),
            (" mutable", Access::Mutable),
            ("", Access::Value),
        ];
        let (text, access) =
            kinds.into_iter().find_map(|(word, access)| Some((text.strip_suffix(word)?, access))).unwrap();
        (self.typed(text), access)
    }

    fn typed(&mut self, text: &'t str) -> Value {
        let (name, ty) = text.split_once(": ").unwrap();
        let scalars = [Type::F64, Type::F32, Type::Bool].into_iter().chain(Int::ALL.map(Type::Int));
        self.define(name, scalars.chain(Bank::ALL.map(Type::pointer)).find(|each| each.to_string() == ty).unwrap())
    }

    fn define(&mut self, name: &'t str, ty: Type) -> Value {
        let value = self.values.fresh(ty);
        if !name[1..].starts_with(|letter: char| letter.is_ascii_digit()) {
            self.values.suggest_name(value, &name[1..]);
        }
        self.scope.insert(name, value);
        value
    }

    fn uses(&self, text: &str) -> Vec<Value> {
        list(text).map(|name| self.scope[name]).collect()
    }

    fn block(&mut self, parameters: Vec<Value>) -> Block {
        let mut block = Block { parameters, ..Block::default() };
        while let Some(line) = self.lines.next().filter(|line| !line.starts_with('}')) {
            match line.strip_prefix("yield").or(line.strip_prefix("return")) {
                Some(yields) => block.yields = self.uses(yields),
                None => block.instructions.push(self.instruction(line)),
            }
        }
        block
    }

    fn instruction(&mut self, line: &'t str) -> Instruction {
        let (results, line) = line.split_once(" = ").unwrap_or(("", line));
        let (line, parameters) = line.split_once(" {").unwrap_or((line, ""));
        let (mnemonic, operands) = line.split_at(line.find('%').unwrap_or(line.len()));
        let (op, operands) = (self.op(mnemonic.trim()), self.uses(operands));
        let blocks = match op {
            Op::If => vec![self.block(Vec::new()), self.block(Vec::new())],
            Op::For(_) | Op::Loop => {
                let names = list(parameters.trim_matches([' ', '|']));
                let parameters =
                    names.zip(&operands).map(|(name, &like)| self.define(name, self.values.ty(like))).collect();
                vec![self.block(parameters)]
            }
            _ => Vec::new(),
        };
        Instruction { op, operands, blocks, results: list(results).map(|each| self.typed(each)).collect() }
    }

    fn op(&self, mnemonic: &str) -> Op {
        use {Binary::*, Comparison::*};
        let named = |variant: &dyn std::fmt::Debug, name: &str| {
            format!("{variant:?}").eq_ignore_ascii_case(&name.replace('_', ""))
        };
        let binary = |name| [Add, Sub, Mul, Div, Rem, And, Or].into_iter().find(|op| named(op, name));
        let plain = [
            Op::Negate,
            Op::Not,
            Op::Cast,
            Op::Select,
            Op::Stop,
            Op::Accumulate,
            Op::Allocate,
            Op::Offset,
            Op::Load,
            Op::Store,
            Op::CheckIndex,
            Op::If,
            Op::Loop,
        ];
        let callee = |name| Callee::Local(self.functions.iter().position(|&each| each == name).unwrap());
        (plain.into_iter().find(|op| named(op, mnemonic)))
            .or((mnemonic == "for").then_some(Op::For(Direction::Ascending)))
            .or(binary(mnemonic).map(Op::Binary))
            .or(mnemonic.strip_prefix("wrapping_").and_then(binary).map(Op::Wrapping))
            .or([Eq, Ne, Lt, Le, Gt, Ge].into_iter().find(|op| named(op, mnemonic)).map(Op::Compare))
            .or(mnemonic.strip_prefix('.').map(|name| Op::Method(name.to_owned().leak())))
            .or(mnemonic.strip_prefix("call ").map(|name| Op::Call(callee(name), Sweep::Forward)))
            .or(mnemonic.parse().ok().map(|number| Op::Constant(Constant::Int(number))))
            .or(mnemonic.parse().ok().map(|number| Op::Constant(Constant::float(number))))
            .unwrap_or_else(|| Op::Constant(Constant::Bool(mnemonic.parse().unwrap())))
    }
}
