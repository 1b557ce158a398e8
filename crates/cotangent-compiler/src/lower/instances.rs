//! What the functions of a unit share while they are lowered.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use proc_macro2::Span;

use super::layout::{Layout, Layouts};
use super::signature::{self, Parameter};
use super::stop::{is_cut, may_be_constant};
use crate::ir;
use crate::types::tree::Body;
use crate::types::{Ty, Types};
use crate::unit::{Decline, FunctionId, Sure, decline};

/// Generic recursion can ask for instances without end.
const INSTANCE_LIMIT: usize = 100_000;

/// A function with concrete generic arguments.
pub(super) struct Instance {
    pub index: usize,
    pub function: FunctionId,
    pub arguments: Vec<Ty>,
    pub is_written: bool,
    pub body: Rc<Body>,
    pub parameters: Vec<Ty>,
    pub result: Ty,
    /// The body's types, each made concrete when it is first needed.
    pub types: Vec<OnceCell<Ty>>,
}

/// How a function is called.
#[derive(Clone)]
pub struct Interface {
    pub parameters: Vec<Parameter>,
    pub result: Rc<Layout>,
    pub signature: ir::Signature,
}

pub(super) struct Shared<'a> {
    pub types: &'a Types<'a>,
    pub layouts: Layouts<'a>,
    pub instances: Vec<Rc<Instance>>,
    by_function: HashMap<(FunctionId, Vec<Ty>), usize>,
    /// The same, by the function that a call names.
    dispatched: HashMap<(FunctionId, Vec<Ty>), usize>,
    /// By position among the outside callees, which the unit's rules follow.
    pub foreign: BTreeMap<usize, ir::Foreign>,
    pub rules: BTreeMap<u64, Interface>,
    /// The instances that are the pieces of parallel loops.
    pub pieces: BTreeSet<usize>,
}

impl<'a> Shared<'a> {
    pub fn new(types: &'a Types<'a>) -> Self {
        let (by_function, dispatched) = (HashMap::new(), HashMap::new());
        Self {
            types,
            layouts: Layouts::new(types),
            instances: Vec::new(),
            by_function,
            dispatched,
            foreign: BTreeMap::new(),
            rules: BTreeMap::new(),
            pieces: BTreeSet::new(),
        }
    }

    /// What runs when `id` is called, which for a trait's method is an impl's.
    pub fn instance(&mut self, id: FunctionId, arguments: &[Ty], span: Span) -> Sure<Rc<Instance>> {
        let key = (id, arguments.to_vec());
        if let Some(&index) = self.dispatched.get(&key) {
            return Ok(self.instances[index].clone());
        }
        let (found, own) = self.types.dispatch(id, arguments, span)?;
        let instance = self.exact_instance(found, &own, span).map_err(|cause| self.through(found, &cause, span))?;
        if found != id && instance.is_written {
            let declared = self.types.signature(id)?;
            let declared = declared
                .parameters
                .iter()
                .chain([&declared.result])
                .map(|ty| self.types.concrete(ty, arguments, span).ok());
            if !declared.eq(instance.parameters.iter().chain([&instance.result]).cloned().map(Some)) {
                return decline(span, format!("the signature of `{}` is not its trait's", self.types.unit[id].name()));
            }
        }
        self.dispatched.insert(key, instance.index);
        Ok(instance)
    }

    pub fn exact_instance(&mut self, id: FunctionId, arguments: &[Ty], span: Span) -> Sure<Rc<Instance>> {
        let key = (id, arguments.to_vec());
        if let Some(&index) = self.by_function.get(&key) {
            return Ok(self.instances[index].clone());
        }
        let (types, index) = (self.types, self.instances.len());
        if index == INSTANCE_LIMIT || arguments.iter().any(|ty| ty.depth() > 200) {
            return decline(span, "it needs too many instances of generic functions");
        }
        let (body, signature) = (types.body(id)?, types.signature(id)?);
        if arguments.len() != signature.context.parameters.len() {
            return decline(span, "its generic parameters are not those of its trait");
        }
        self.instances.push(Rc::new(Instance {
            index,
            function: id,
            arguments: arguments.to_vec(),
            is_written: types.unit.is_written(id),
            parameters: signature
                .parameters
                .iter()
                .map(|ty| types.concrete(ty, arguments, span))
                .collect::<Sure<_>>()?,
            result: types.concrete(&body.result, arguments, span)?,
            types: vec![OnceCell::new(); body.types.len()],
            body,
        }));
        self.by_function.insert(key, index);
        Ok(self.instances[index].clone())
    }

    pub fn interface(&mut self, parameters: &[Ty], result: &Ty, span: Span) -> Sure<Interface> {
        let layouts = parameters.iter().map(|ty| self.layouts.of(ty, span)).collect::<Sure<_>>()?;
        let result = self.layouts.of(result, span)?;
        let (parameters, signature) = signature::flatten(layouts, &result);
        Ok(Interface { parameters, result, signature })
    }

    /// How the unit's own functions call an instance.
    pub fn local_interface(&mut self, instance: &Instance, span: Span) -> Sure<Interface> {
        let mut interface = self.interface(&instance.parameters, &instance.result, span)?;
        let function = &self.types.unit[instance.function];
        for (parameter, input) in interface.parameters.iter_mut().zip(&function.signature.inputs) {
            parameter.is_constant = is_cut(input) && function.rule().is_none() && may_be_constant(&parameter.layout);
        }
        Ok(interface)
    }

    pub fn through(&self, callee: FunctionId, cause: &Decline, span: Span) -> Decline {
        cause.through(&self.types.unit[callee].name(), span)
    }
}
