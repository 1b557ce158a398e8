//! Lowers one instance of a function.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use proc_macro2::Span;

use super::flow::{Control, Flow, Halt, Target};
use super::instances::{Instance, Interface, Shared};
use super::layout::Layout;
use super::place::{Declaration, Place};
use super::scalars::{Leaf, undefined};
use super::slots::{Origin, Slots, Variable, VariableId};
use super::stop::Vouched;
use crate::ir::{Block, Builder, Function, Substitution, Value, Values};
use crate::types::tree::{Label, LocalId, Pattern, TypeId};
use crate::types::{Ty, Types};
use crate::unit::{FunctionId, Owner, Sure, Unit, decline, identifier};

/// How often a function may be lowered again with more variables in memory. See Note [Variables].
const ATTEMPTS: usize = 16;
/// How deep the blocks of the IR may nest, which later passes and rustc recurse over.
const BLOCK_DEPTH: usize = 128;

pub(super) struct Lowering<'a, 'b> {
    pub unit: &'a Unit,
    pub types: &'a Types<'a>,
    pub shared: &'b mut Shared<'a>,
    pub builder: Builder,
    pub slots: Slots,
    pub variables: Vec<Variable>,
    pub control: Control,
    pub frames: Vec<Frame>,
    pub current: usize,
    pub constants: HashMap<Ty, Place>,
    /// The parameters of loops that turned out to carry nothing, and what each stands for.
    pub aliases: BTreeMap<Value, Value>,
    pub vouched: Vouched,
    pub in_memory: &'b HashSet<Origin>,
    pub in_memory_next: HashSet<Origin>,
    /// A reason to decline, found where lowering cannot stop.
    pub fault: Option<&'static str>,
    /// The decline that is on its way out has been given a span in the user's code.
    pub has_blamed: bool,
    pub callees: BTreeMap<usize, Span>,
    pub inlined: BTreeSet<FunctionId>,
    pub depth: usize,
    pub work: usize,
}

/// A function or a closure that is being inlined.
pub(super) struct Frame {
    pub instance: Rc<Instance>,
    pub locals: Locals,
    pub targets: HashMap<Label, Target>,
    pub is_fast_math: bool,
}

pub(super) type Locals = HashMap<LocalId, Binding>;

#[derive(Clone)]
pub(super) enum Binding {
    Variable(VariableId),
    Captured(Place),
}

/// Its calls name instances and outside callees, by position.
pub(super) struct Draft {
    pub function: Function,
    pub interface: Interface,
    pub callees: BTreeMap<usize, Span>,
    /// The user's functions and constants whose code is in it, itself included.
    pub inlined: BTreeSet<FunctionId>,
}

pub(super) fn lower(shared: &mut Shared, instance: &Rc<Instance>) -> Sure<Draft> {
    let (types, mut in_memory) = (shared.types, HashSet::new());
    let span = types.unit[instance.function].signature.ident.span();
    let interface = shared.local_interface(instance, span)?;
    for _ in 0..ATTEMPTS {
        let mut lowering = Lowering {
            unit: types.unit,
            types,
            shared,
            builder: Builder::new(Values::default()),
            slots: Slots::default(),
            variables: Vec::new(),
            control: Control::default(),
            frames: vec![Frame {
                instance: instance.clone(),
                locals: HashMap::new(),
                targets: HashMap::new(),
                is_fast_math: types.unit[instance.function].is_fast_math,
            }],
            current: 0,
            constants: HashMap::new(),
            aliases: BTreeMap::new(),
            vouched: Vouched::default(),
            in_memory: &in_memory,
            in_memory_next: HashSet::new(),
            fault: None,
            has_blamed: false,
            callees: BTreeMap::new(),
            inlined: BTreeSet::new(),
            depth: 0,
            work: 0,
        };
        let body = lowering.body(instance, &interface, span)?;
        let Lowering { builder, in_memory_next, fault, callees, inlined, .. } = lowering;
        if let Some(reason) = fault {
            return decline(span, reason);
        } else if !in_memory_next.is_empty() {
            in_memory.extend(in_memory_next);
        } else if depth(&body) > BLOCK_DEPTH {
            return decline(span, format!("its loops and branches nest over {BLOCK_DEPTH} deep"));
        } else {
            let access = interface.signature.parameters.iter().map(|&(_, access)| access).collect();
            let function = Function { name: name(types.unit, instance.function), access, body, values: builder.values };
            return Ok(Draft { function, interface, callees, inlined });
        }
    }
    decline(span, "its references cannot be followed")
}

fn depth(block: &Block) -> usize {
    1 + block.instructions.iter().flat_map(|instruction| &instruction.blocks).map(depth).max().unwrap_or(0)
}

fn name(unit: &Unit, id: FunctionId) -> String {
    if let Owner::Impl(block) = unit[id].owner
        && let syn::Type::Path(owner) = &unit[block].self_type
        && let Some(owner) = owner.path.segments.last()
    {
        return format!("{}_{}", identifier(&owner.ident).to_lowercase(), unit[id].name());
    }
    unit[id].name()
}

impl Lowering<'_, '_> {
    fn body(&mut self, instance: &Rc<Instance>, interface: &Interface, span: Span) -> Sure<Block> {
        let fresh = |layout: &Layout| layout.scalars.iter().map(|&ty| self.builder.values.fresh(ty)).collect();
        let parameters: Vec<Vec<Value>> =
            interface.parameters.iter().map(|parameter| &**parameter.passed()).map(fresh).collect();
        let results = match self.results(instance, interface, &parameters, span) {
            Ok(results) => results,
            Err(Halt::Diverged) => undefined(&interface.signature.results),
            Err(Halt::Declined(decline)) => return Err(decline),
        };
        let yields = self.materialise_all(&results);
        let mut body = self.builder.close(parameters.concat(), yields);
        let mut substitution = Substitution::default();
        for (&parameter, mut value) in &self.aliases {
            while let Some(earlier) = self.aliases.get(value) {
                value = earlier;
            }
            substitution.insert(parameter, *value);
        }
        substitution.apply(&mut body);
        Ok(body)
    }

    fn results(
        &mut self,
        instance: &Rc<Instance>,
        interface: &Interface,
        parameters: &[Vec<Value>],
        span: Span,
    ) -> Flow {
        let (mut arguments, mut lent) = (Vec::new(), Vec::new());
        for (position, (parameter, values)) in interface.parameters.iter().zip(parameters).enumerate() {
            let mut argument: Vec<Leaf> = values.iter().copied().map(Leaf::Value).collect();
            self.vouched
                .values
                .extend(values.iter().filter(|_| parameter.is_constant).map(|&value| (value, Vec::new())));
            if parameter.is_copied_back {
                let name = match instance.body.parameters[position] {
                    Pattern::Bind(local, ..) => Some(instance.body.locals[local.0].name.as_str()),
                    _ => None,
                };
                let declaration = Declaration { origin: Origin::CopiedBack(position), name, is_mutable: true };
                let variable = self.declare(declaration, parameter.passed(), Some(argument))?;
                let place = self.variable(variable);
                argument = place.pointers();
                lent.push(place);
            }
            arguments.push(argument);
        }
        let mut results = self.inline(instance, arguments, span)?;
        lent.iter().for_each(|place| results.extend(self.load(place, &place.layout.scalars)));
        Ok(results)
    }

    pub fn frame(&self) -> &Frame {
        &self.frames[self.current]
    }

    pub fn frame_mut(&mut self) -> &mut Frame {
        &mut self.frames[self.current]
    }

    pub fn origin(&self, node: TypeId) -> Origin {
        Origin::Node(self.frame().instance.index, node)
    }

    pub fn ty(&self, node: TypeId, span: Span) -> Sure<Ty> {
        let instance = &self.frame().instance;
        if let Some(ty) = instance.types[node.0].get() {
            return Ok(ty.clone());
        }
        let ty = self.types.concrete(&instance.body.types[node.0], &instance.arguments, span)?;
        Ok(instance.types[node.0].get_or_init(|| ty).clone())
    }

    pub fn layout(&mut self, node: TypeId, span: Span) -> Sure<Rc<Layout>> {
        let ty = self.ty(node, span)?;
        self.shared.layouts.of(&ty, span)
    }
}
