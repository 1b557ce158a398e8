//! Writes the sweeps of a custom rule. See Note [Rules in sweeps].

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::bridge;
use super::cells::{cells, has_tangent, is_buildable, primitive, read, word, write};
use super::record::{Cell, Record};
use crate::ir::{Access, Bank, Type};
use crate::lower::{Interface, Layout, Shape};
use crate::rules::{Parameter, Role, Ruled};
use crate::syntax::{Passing, Rule, private};

/// Where the scalars from this position on lie, if their record starts at `first`.
fn place(first: &TokenStream, record: &Record, position: usize) -> TokenStream {
    let start = cells(record.cells.get(position).map_or([0; 3], |cell| cell.start));
    quote!(#first.plus(#start))
}

fn is_float(layout: &Layout) -> bool {
    matches!(layout.shape, Shape::Scalar(ty) if ty.is_float())
}

fn type_of(ty: Type) -> TokenStream {
    let (private, name) = (private(), primitive(ty));
    if ty.is_float() { quote!(#private::Num<#name, __M>) } else { name }
}

/// A parameter, as the rule and as the sweeps see it.
struct Argument<'a> {
    parameter: &'a Parameter,
    /// The variable that holds its value.
    name: Ident,
    /// What it is or refers to. For a slice, the reference itself.
    layout: &'a Layout,
    /// Whether its scalars are pointers to that.
    is_indirect: bool,
    is_copied_back: bool,
    /// The position of its first scalar.
    first: usize,
}

impl Argument<'_> {
    fn is_input(&self) -> bool {
        self.parameter.role == Role::Input
    }

    /// A constant slice of floats is read through its root.
    fn is_constant_slice(&self) -> bool {
        let Shape::Slice { element, is_mutable: false } = &self.layout.shape else { return false };
        !self.is_input() && is_float(element)
    }
}

pub struct Sweeps<'a> {
    ruled: &'a Ruled,
    interface: &'a Interface,
    arguments: Vec<Argument<'a>>,
    scalars: Record,
    results: Record,
}

impl<'a> Sweeps<'a> {
    pub fn new(ruled: &'a Ruled, interface: &'a Interface) -> Self {
        let (mut arguments, mut first) = (Vec::new(), 0);
        for (position, (parameter, lowered)) in ruled.parameters.iter().zip(&interface.parameters).enumerate() {
            let (layout, is_indirect) = match (&lowered.layout.shape, parameter.passing) {
                (Shape::Shared(target), Passing::Shared) => (target, target.is_large),
                (Shape::Mutable(target), Passing::Unique) => (target, !lowered.is_copied_back),
                _ => (&lowered.layout, lowered.layout.is_large),
            };
            let (name, is_copied_back) = (format_ident!("__argument{position}"), lowered.is_copied_back);
            arguments.push(Argument { parameter, name, layout, is_indirect, is_copied_back, first });
            first += lowered.passed().scalars.len();
        }
        let scalars = Record::new("__scalar", &interface.signature.parameter_types());
        let results = Record::new("__result", &interface.signature.results);
        Self { ruled, interface, arguments, scalars, results }
    }

    /// What keeps the rule on the tape, which alone knows whether an argument is a constant.
    pub fn obstacle(&self) -> Option<String> {
        let function = &self.ruled.name;
        if matches!(self.ruled.rule, Rule::Linear { pullback: None, .. }) {
            return Some(format!("the rule of `{function}` has no `pullback`"));
        }
        if self.readiness().is_none() {
            return Some(format!("the residual of `{function}` is a method from outside its impl"));
        }
        let inputs = self.arguments.iter().filter(|argument| argument.is_input()).map(|input| input.layout);
        if matches!(self.ruled.rule, Rule::Derivative(_)) && !inputs.chain([&*self.interface.result]).all(is_float) {
            return Some(format!("the `derivative` of `{function}` is not one of a float by floats"));
        }
        let of_argument = self.arguments.iter().find_map(|Argument { parameter, layout, .. }| {
            let Parameter { name, role, passing, .. } = parameter;
            let is_passable = match &layout.shape {
                Shape::Slice { element, .. } => *passing != Passing::Owned && is_buildable(element),
                _ => is_buildable(layout),
            };
            let is_cut_in_place = *role != Role::Input && *passing == Passing::Unique;
            if (*role == Role::Unmentioned || is_cut_in_place) && has_tangent(layout) {
                return Some(format!("the rule of `{function}` gives no derivative by `{name}`, which has floats"));
            }
            (!is_passable).then(|| format!("the type of `{name}` cannot be passed to the rule of `{function}`"))
        });
        let of_result = || format!("the result of `{function}` cannot be taken from its rule");
        of_argument.or_else(|| (!is_buildable(&self.interface.result)).then(of_result))
    }

    /// The body of `is_ready`. Sweeps would not see a `Param` that a residual reads, and a compiled one reads none.
    fn readiness(&self) -> Option<TokenStream> {
        match &self.ruled.rule {
            Rule::Root(residual) => self.ruled.sibling.readiness(residual, self.ruled.key, &quote!(__asked)),
            _ => Some(quote!(true)),
        }
    }

    /// The borrowed pointers, each with its root.
    fn roots(&self) -> impl Iterator<Item = (usize, Ident)> {
        let access = self.interface.signature.parameters.iter().enumerate();
        access.filter(|(_, (_, access))| *access == Access::Borrowed).map(|(at, _)| (at, format_ident!("__root{at}")))
    }

    fn root(&self, position: usize) -> Option<Ident> {
        self.roots().find_map(|(at, root)| (at == position).then_some(root))
    }

    /// The callers' sweeps name it even if it cannot run.
    pub fn handle(&self, key: u64, can_run: bool) -> TokenStream {
        let (private, results) = (private(), &self.results);
        let root = |position: usize| {
            let (root, Type::Pointer(Bank::Float(width), _)) = (self.root(position)?, self.scalars.cells[position].ty)
            else {
                return None;
            };
            let float = primitive(Type::Float(width));
            Some(quote!(#root: impl #private::sweeps::Root<#float>,))
        };
        let declared = |scalar: &Cell| [quote!(#scalar:), type_of(scalar.ty), quote!(,)];
        let parameters =
            self.scalars.cells.iter().enumerate().flat_map(|(at, scalar)| root(at).into_iter().chain(declared(scalar)));
        let (roots, seeds) = ((0..self.scalars.cells.len()).filter_map(root), results.floats().flat_map(declared));
        let result_types = results.cells.iter().map(|result| type_of(result.ty));
        let cotangent_types = self.scalars.floats().map(|scalar| type_of(scalar.ty));
        let [forward, reverse] = match self.ruled.rule {
            _ if !can_run => [(); 2].map(|()| quote!(::core::unreachable!("these sweeps are never ready"))),
            Rule::Derivative(_) => self.of_operation(),
            Rule::Linear { .. } | Rule::Root(_) => self.of_block(),
        };
        let readiness = self.readiness().filter(|_| can_run).unwrap_or_else(|| quote!(false));
        let workspace = quote!(__workspace: &mut #private::sweeps::Workspace<__M>);
        quote! {
            const _: () = {
                struct __Sweeps;
                impl #private::Registered<__Sweeps> for #private::sweeps::Sweeps<#key> {
                    const HANDLE: __Sweeps = __Sweeps;
                }
                impl __Sweeps {
                    const fn is_ready(self, __asked: &mut #private::sweeps::Asked) -> ::core::primitive::bool { #readiness }
                    #[inline]
                    fn forward<__M: #private::Mode>(self, #workspace, #(#parameters)*) -> (#(#result_types),*) { #forward }
                    #[inline]
                    fn reverse<__M: #private::Mode>(self, #workspace, #(#roots)* #(#seeds)*) -> (#(#cotangent_types),*) {
                        #reverse
                    }
                }
            };
        }
    }

    /// Where an argument's cells start.
    fn cells_of(&self, argument: &Argument) -> TokenStream {
        let (at, cells) = (place(&quote!(__arguments), &self.scalars, argument.first), cells(argument.layout.cells));
        if argument.is_indirect { quote!({ __passage.target(#at, #cells) }) } else { at }
    }

    /// Starts the passage, reads these arguments, and makes the rule's call of them.
    fn call<'s>(&'s self, arguments: impl Iterator<Item = &'s Argument<'a>> + Clone) -> TokenStream {
        let (private, bridge) = (private(), bridge());
        let is_read_in_place = |at: usize| arguments.clone().any(|each| each.first == at && each.is_constant_slice());
        let owned = self.roots().filter(|&(at, _)| !is_read_in_place(at)).map(|(at, root)| {
            let (pointer, Type::Pointer(bank, _)) = (&self.scalars.cells[at], self.scalars.cells[at].ty) else {
                return None;
            };
            let bank = format_ident!("{}", bank.name());
            Some(quote!(let #pointer = #private::sweeps::Root::own(#root, &mut __workspace.#bank, #pointer);))
        });
        let values = arguments.clone().map(|argument| {
            let (name, first) = (&argument.name, argument.first);
            if let (true, Some(root)) = (argument.is_constant_slice(), self.root(first)) {
                let (start, length) = (&self.scalars.cells[first], &self.scalars.cells[first + 1]);
                return quote!(let #name = __passage.constants(#root, #start, #length););
            }
            let (at, value) = (self.cells_of(argument), read(argument.layout, &quote!(__start), argument.is_input()));
            quote!(let __start = #at; let mut #name = #value;)
        });
        let call = self.ruled.call(arguments.clone().map(|argument| {
            let (name, is_slice) = (&argument.name, matches!(argument.layout.shape, Shape::Slice { .. }));
            let whole = is_slice.then(|| quote!([..]));
            if argument.is_input() { quote!(#name) } else { argument.parameter.lend(quote!(#name #whole)) }
        }));
        let [f64s, f32s, words] = Bank::ALL.map(|bank| self.scalars.in_bank(bank));
        quote! {
            #(#owned)*
            let mut __passage =
                #bridge::Passage::new(__workspace, &[#(#f64s),*], &[#(#f32s),*], &[#(#words as ::core::primitive::u64),*]);
            let __arguments = __passage.arguments;
            #(#values)*
            let __call = #call;
        }
    }

    fn of_operation(&self) -> [TokenStream; 2] {
        let (private, bridge) = (private(), bridge());
        let call = self.call(self.arguments.iter().filter(|argument| !argument.is_input()));
        let inputs = self.arguments.iter().filter(|argument| argument.is_input());
        let inputs: Vec<&Cell> = inputs.map(|input| &self.scalars.cells[input.first]).collect();
        let is_input = |scalar: &Cell| inputs.iter().any(|input| input.name == scalar.name);
        let cotangents = self.scalars.floats().map(|scalar| match is_input(scalar) {
            true => quote!(#private::convert(#scalar)),
            false => quote!(#private::constant(0.0)),
        });
        [
            quote!(#call #private::convert(__passage.apply(&__call, [#(#private::convert(#inputs)),*]))),
            quote! {
                let [#(#inputs),*] = #bridge::reverse_operation(__workspace, #private::convert(__result0));
                (#(#cotangents),*)
            },
        ]
    }

    fn of_block(&self) -> [TokenStream; 2] {
        let (bridge, results, result) = (bridge(), &self.results, &self.interface.result);
        let in_results = |position: usize| place(&quote!(__results), results, position);
        let (mut start, size) = (in_results(0), cells(results.counts));
        if result.is_large {
            let cells = cells(result.cells);
            start = quote!(__passage.set_target(#start, #cells, 1));
        }
        let written = |layout: &Layout, start: TokenStream, value: TokenStream, is_active: bool| {
            let writes = write(layout, &quote!(__start), &quote!(__value), is_active);
            quote!(let (__start, __value) = (#start, #value); #writes)
        };
        let mut writes = written(result, start, quote!(&__outputs.0), true);
        let (mut next_result, mut outputs) = (result.scalars.len(), (1..).map(syn::Index::from));
        for argument in self.arguments.iter().filter(|argument| argument.parameter.passing == Passing::Unique) {
            let start = if argument.is_copied_back { in_results(next_result) } else { self.cells_of(argument) };
            next_result += if argument.is_copied_back { argument.layout.scalars.len() } else { 0 };
            let (name, output) = (&argument.name, argument.is_input().then(|| outputs.next()));
            let value = output.map_or(quote!(&#name), |index| quote!(&__outputs.#index));
            writes.extend(written(argument.layout, start, value, argument.is_input()));
        }
        let loads = results.cells.iter().enumerate().map(|(position, &Cell { ty, .. })| {
            let at = in_results(position);
            if ty.is_float() { quote!(__passage.number(#at)) } else { word(ty, &at) }
        });
        let [[wide_seeds, narrow_seeds, _], [wide, narrow, _]] =
            [results, &self.scalars].map(|scalars| Bank::ALL.map(|bank| scalars.in_bank(bank)));
        let (call, cotangents) = (self.call(self.arguments.iter()), self.scalars.floats());
        [
            quote! {
                #call
                let (__outputs, __pullback) = __passage.pull_back(__call);
                let __results = __passage.allocate(#size);
                #writes
                let __scalars = (#(#loads),*);
                __passage.keep(__pullback, __results);
                __scalars
            },
            quote! {
                let ([#(#wide),*], [#(#narrow),*]) =
                    #bridge::reverse_block(__workspace, &[#(#wide_seeds),*], &[#(#narrow_seeds),*]);
                (#(#cotangents),*)
            },
        ]
    }
}
