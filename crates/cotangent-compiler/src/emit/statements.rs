//! The text of control flow, and of each instruction that touches the workspace.

use super::expressions::{Expression, LONGEST, is_loop_over_lanes, lanes_name};
use super::windows::in_shadows;
use super::{Writer, tuple, type_name};
use crate::ir::{Access, Bank, Block, Callee, Direction, Instruction, LANES, Op, Space, Sweep, Type, Value};

impl Writer<'_, '_> {
    /// The body of a function or of a piece, compiled for the vector unit too if it has lanes.
    pub(super) fn dispatched(&mut self, block: &Block) {
        let dispatch = match self.most_lanes(block) {
            1 => return self.block_with_result(block),
            LANES => "with_vector_unit",
            _ => "with_widest_vector_unit",
        };
        self.open(&format!("{dispatch}(workspace, #[inline(always)] move |workspace| {{"));
        self.block_with_result(block);
        self.close("})");
    }

    fn most_lanes(&self, block: &Block) -> usize {
        let lanes = block.instructions.iter().filter(|each| each.op != Op::Apart).flat_map(|each| {
            let inner = each.blocks.iter().map(|block| self.most_lanes(block));
            each.results.iter().map(|&result| self.ty(result).lanes()).chain(inner)
        });
        lanes.max().unwrap_or(1)
    }

    fn block_with_result(&mut self, block: &Block) {
        block.instructions.iter().for_each(|instruction| self.statement(instruction));
        if !block.yields.is_empty() {
            self.line(&tuple(self.texts(&block.yields)));
        }
    }

    pub(super) fn ty(&self, value: Value) -> Type {
        self.function.values.ty(value)
    }

    /// What goes before an expression to bind its results.
    fn binding(&mut self, results: &[Value]) -> String {
        let names: Vec<String> = results.iter().map(|&result| self.name(result)).collect();
        if names.is_empty() { String::new() } else { format!("let {} = ", tuple(names)) }
    }

    fn statement(&mut self, instruction: &Instruction) {
        let Instruction { op, operands, results, .. } = instruction;
        let bank = operands.iter().chain(results).next_back().map(|&value| match self.ty(value) {
            Type::Pointer(bank, _) if !matches!(op, Op::Save | Op::Restore) => bank,
            ty => ty.bank(),
        });
        let bank = format!("workspace.{}", bank.unwrap_or(Bank::Word).name());
        let list = |writer: &Self| writer.texts(operands).join(", ");
        let text = match *op {
            Op::If => return self.branch(instruction),
            Op::For(_) | Op::Loop => return self.looping(instruction),
            Op::Apart => {
                let binding = self.binding(results);
                self.open(&format!("{binding}apart(workspace, move |workspace| {{"));
                self.dispatched(&instruction.blocks[0]);
                return self.close("});");
            }
            Op::Assert(ref message) => return self.assertion(message, operands),
            Op::Restore if self.ty(results[0]).cells() > 1 => {
                format!("{}({bank}.tape.restore())", lanes_name(self.ty(results[0])))
            }
            Op::Restore => return self.restore(&bank, results),
            Op::Load | Op::Store | Op::LoadShadow | Op::TakeShadow | Op::AddShadow => self.access(instruction),
            Op::Call(callee, sweep) => self.call(callee, sweep, operands),
            Op::CheckIndex => format!("check_index({})", list(self)),
            Op::Allocate => format!("{bank}.allocate({})", list(self)),
            Op::Own => format!("{}.own(&mut {bank}, {})", self.root(operands[0]), list(self)),
            Op::Save if self.ty(operands[0]).cells() > 1 => format!("{bank}.tape.save({}.0)", self.tight(operands[0])),
            Op::Save => {
                let cells: Vec<String> = operands.iter().map(|&value| self.to_cell(value)).collect();
                format!("{bank}.tape.save([{}])", cells.join(", "))
            }
            Op::Reserve => format!("{bank}.tape.reserve_run({})", list(self)),
            Op::Release => format!("{bank}.tape.release_run({})", list(self)),
            Op::TapeHeight(bank) => format!("workspace.{}.tape.height()", bank.name()),
            Op::Forget(bank) => format!("workspace.{}.tape.forget({})", bank.name(), list(self)),
            Op::Workspace(method) => format!("workspace.{method}({})", list(self)),
            _ if is_loop_over_lanes(instruction, &self.function.values) => return self.each_lane(instruction),
            _ => {
                let expression = self.expression(instruction);
                if self.inlined[results[0].index()] && expression.text.len() <= LONGEST {
                    self.expressions.insert(results[0], expression);
                    return;
                }
                expression.text
            }
        };
        let binding = self.binding(results);
        self.line(&format!("{binding}{text};"));
    }

    fn branch(&mut self, Instruction { operands, blocks, results, .. }: &Instruction) {
        let binding = self.binding(results);
        self.open(&format!("{binding}if {} {{", self.text(operands[0])));
        self.block_with_result(&blocks[0]);
        if blocks[1] != Block::default() {
            self.close("} else {");
            self.depth += 1;
            self.block_with_result(&blocks[1]);
        }
        self.close(if results.is_empty() { "}" } else { "};" });
    }

    /// A carried value is one variable, before, in and after the loop.
    fn looping(&mut self, looping: &Instruction) {
        let (body, carried) = (&looping.blocks[0], looping.carried());
        let mut variables = Vec::new();
        for carried in &carried {
            let variable = self.name(carried.parameter);
            self.line(&format!("let mut {variable} = {};", self.text(carried.initial)));
            self.expressions.insert(carried.result, Expression::atom(variable.clone()));
            variables.push(variable);
        }
        match looping.op {
            Op::For(direction) => self.open_counted(looping.operands[0], body.parameters[0], direction),
            _ => self.open("loop {"),
        }
        body.instructions.iter().for_each(|instruction| self.statement(instruction));
        let again = (looping.op == Op::Loop).then(|| self.fresh_name("again"));
        again.iter().for_each(|again| self.line(&format!("let {again} = {};", self.text(body.yields[0]))));
        if !carried.is_empty() {
            let next = carried.iter().map(|carried| self.text(carried.next));
            self.line(&format!("{} = {};", tuple(variables), tuple(next)));
        }
        again.iter().for_each(|again| self.line(&format!("if !{again} {{ break; }}")));
        self.close("}");
    }

    fn open_counted(&mut self, count: Value, index: Value, direction: Direction) {
        let count = self.tight(count);
        for window in self.windows.of_loop(index) {
            let hint = self.function.values.name(window.start).unwrap_or("cells");
            let name = self.fresh_name(&if window.in_shadows { format!("d_{hint}") } else { hint.to_owned() });
            let cells = if window.step == 1 { count.clone() } else { format!("{count} * {}", window.step) };
            let array = self.array(window.start, window.in_shadows);
            self.line(&format!("let {name} = {array}.window({}, {cells});", self.text(window.start)));
            self.windows.names.insert(window, name);
        }
        let index = self.name(index);
        self.open(&match direction {
            Direction::Ascending => format!("for {index} in 0..{count} {{"),
            Direction::Descending => format!("for {index} in (0..{count}).rev() {{"),
        });
    }

    /// The arguments are copied on the cold path, since formatting borrows them and would keep them out of registers.
    fn assertion(&mut self, message: &str, operands: &[Value]) {
        let arguments: String =
            operands[1..].iter().map(|&argument| format!(", {{ {} }}", self.text(argument))).collect();
        self.line(&format!("assert!({}, {message:?}{arguments});", self.text(operands[0])));
    }

    fn restore(&mut self, bank: &str, results: &[Value]) {
        let names: Vec<String> = results.iter().map(|&result| self.name(result)).collect();
        self.line(&format!("let [{}] = {bank}.tape.restore();", names.join(", ")));
        if self.ty(results[0]).bank() == Bank::Word {
            let values = names.iter().zip(results).map(|(name, &result)| from_cell(name, self.ty(result)));
            self.line(&format!("let {} = {};", tuple(names.clone()), tuple(values)));
        }
    }

    fn call(&self, callee: Callee, sweep: Sweep, operands: &[Value]) -> String {
        let signature = self.emitter.module.signature(callee);
        let signature = if sweep == Sweep::Forward { signature } else { signature.reversed() };
        let mut arguments = vec!["workspace".to_owned()];
        for (&operand, (_, access)) in operands.iter().zip(signature.parameters) {
            if access == Access::Borrowed {
                let (root, is_frozen) = (self.root(operand), self.ty(operand).root().is_some_and(|root| root.frozen));
                arguments.push(if is_frozen && self.emitter.module.is_parallel(callee) {
                    format!("Frozen({root})")
                } else {
                    root
                });
            }
            if access != Access::Borrowed || sweep == Sweep::Forward {
                arguments.push(self.text(operand));
            }
        }
        format!("{}({})", self.callee(callee, sweep), arguments.join(", "))
    }

    fn access(&self, instruction: &Instruction) -> String {
        let Instruction { op, operands, .. } = instruction;
        let ty = self.ty(instruction.moved());
        let cells = ty.cells();
        let (array, position) = match self.windows.of(instruction) {
            Some(window) => (self.windows.names[&window].clone(), self.text(window.index)),
            None => {
                let (array, pointer) =
                    (self.array(operands[0], in_shadows(instruction) == Some(true)), self.text(operands[0]));
                if cells > 1 {
                    (format!("{array}.window({pointer}, {cells})"), "0".to_owned())
                } else {
                    (array, pointer)
                }
            }
        };
        let suffix = if cells > 1 { format!("_lanes::<{cells}>") } else { String::new() };
        match op {
            Op::Store => format!("{array}.store{suffix}({position}, {})", self.to_cell(operands[1])),
            Op::AddShadow => format!("{array}.add{suffix}({position}, {})", self.text(operands[1])),
            Op::TakeShadow => format!("{array}.take{suffix}({position})"),
            _ => from_cell(&format!("{array}.load{suffix}({position})"), ty),
        }
    }

    fn root(&self, pointer: Value) -> String {
        match self.ty(pointer).root().map(|root| root.space) {
            Some(Space::Parameter(position)) => format!("root{position}"),
            _ => "Heap".to_owned(),
        }
    }

    fn array(&self, pointer: Value, in_shadows: bool) -> String {
        let Type::Pointer(bank, root) = self.ty(pointer) else { return String::new() };
        let (bank, part) = (format!("workspace.{}", bank.name()), if in_shadows { "shadows" } else { "values" });
        match root.space {
            Space::Heap => format!("{bank}.{part}()"),
            Space::Tape => format!("{bank}.tape.cells()"),
            Space::Parameter(position) => format!("root{position}.{part}(&{bank})"),
        }
    }

    fn to_cell(&self, value: Value) -> String {
        match self.ty(value) {
            Type::Mask => format!("{}.to_word()", self.tight(value)),
            ty if ty.is_float() => self.text(value),
            _ => format!("{} as u64", self.tight(value)),
        }
    }
}

pub fn from_cell(cell: &str, ty: Type) -> String {
    match ty {
        Type::Bool => format!("{cell} != 0"),
        Type::Int(_) | Type::Pointer(..) => format!("{cell} as {}", type_name(ty)),
        Type::Mask => format!("Mask::from_word({cell})"),
        Type::Float(_) | Type::Lanes(..) => cell.to_owned(),
    }
}
