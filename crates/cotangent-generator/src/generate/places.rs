//! Chooses variables and paths into them, within the borrow checker's rules.

use super::{Generator, types};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    None,
    Read,
    Write,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    /// For a reference, the type behind it.
    pub ty: String,
    pub access: Access,
    pub is_reference: bool,
}

pub struct Place {
    pub text: String,
    /// The statements that fix its indices.
    pub indices: String,
    /// The position of its variable in the scope.
    pub root: usize,
}

impl Variable {
    pub fn limit(&mut self, access: Access) {
        self.access = self.access.min(access);
    }

    /// A slice is only ever indexed or asked for a method, so it needs no star.
    pub fn whole(&self) -> String {
        if self.is_reference && !types::is_slice(&self.ty) { format!("(*{})", self.name) } else { self.name.clone() }
    }
}

impl Generator {
    /// Favours recent variables, so that results feed each other.
    pub(super) fn place(&mut self, pattern: &str, access: Access, fixes_indices: bool) -> Option<Place> {
        let fits = |variable: &Variable| variable.access >= access && types::holds(&variable.ty, pattern);
        let roots: Vec<usize> = (0..self.scope.variables.len()).filter(|&at| fits(&self.scope.variables[at])).collect();
        let root = *self.rng.choice(&roots)?.max(self.rng.choice(&roots)?);
        let variable = self.scope.variables[root].clone();
        let mut ty = variable.ty.as_str();
        let text = if types::matches(pattern, ty) { variable.whole() } else { variable.name.clone() };
        let mut place = Place { text, indices: String::new(), root };
        while !types::matches(pattern, ty) {
            if let Some(element) = types::element(ty) {
                let mut index = self.index(&place.text, ty);
                if fixes_indices && index.contains('%') {
                    let name = self.fresh("at");
                    place.indices += &format!("let {name} = {index};\n");
                    index = name;
                }
                (place.text, ty) = (format!("{}[{index}]", place.text), element);
            } else {
                let mut fields = types::fields(ty);
                fields.retain(|(_, field)| types::holds(field, pattern));
                let (name, field) = self.pick(&fields);
                (place.text, ty) = (format!("{}.{name}", place.text), field);
            }
        }
        Some(place)
    }

    fn index(&mut self, sequence: &str, ty: &str) -> String {
        let counters = self.scope.variables.iter().filter(|each| each.ty == "usize" && each.access > Access::None);
        let counters: Vec<String> = counters.map(Variable::whole).collect();
        let counter = self.rng.choice(&counters).filter(|_| self.chance(0.6));
        match (counter, types::length(ty)) {
            (Some(counter), _) if self.chance(0.3) => format!("({counter} + 1) % {sequence}.len()"),
            (Some(counter), _) => format!("{counter} % {sequence}.len()"),
            (None, Some(length)) => self.rng.usize(..length).to_string(),
            (None, None) if self.chance(0.5) => "0".to_owned(),
            (None, None) => format!("{} % {sequence}.len()", self.rng.usize(1..9)),
        }
    }

    /// Statements that add every float of a place into `total`, each with a weight of its own.
    pub(super) fn digest(&mut self, place: &str, ty: &str, total: &str, width: &str) -> String {
        self.weigh(place, ty, "", total, width)
    }

    fn weigh(&mut self, place: &str, ty: &str, weight: &str, total: &str, width: &str) -> String {
        if types::is_float(ty) {
            let value = if ty == width { place.to_owned() } else { format!("({place} as {width})") };
            let bend = self.pick(&["", "", ".sin()"]);
            format!("{total} += {value}{bend} * {}{weight};\n", self.literal(width))
        } else if let Some(element) = types::element(ty) {
            let index = self.fresh("i");
            let weight = format!("{weight} / ({index} + 2) as {width}");
            let body = self.weigh(&format!("{place}[{index}]"), element, &weight, total, width);
            format!("for {index} in 0..{place}.len() {{\n{body}}}\n")
        } else if let Some(content) = types::inside("Option", ty) {
            let name = self.fresh("some");
            let body = self.weigh(&format!("(*{name})"), content, weight, total, width);
            format!("if let Some({name}) = &{place} {{\n{body}}}\n")
        } else {
            let fields = types::fields(ty).into_iter();
            fields.map(|(name, field)| self.weigh(&format!("{place}.{name}"), field, weight, total, width)).collect()
        }
    }
}
