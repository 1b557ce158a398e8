//! Fills a template: Rust with holes.
//!
//! | Hole | Becomes |
//! |---|---|
//! | `R`, `T` | a float type and any type, each the same throughout the template |
//! | `$a` | a fresh name, or the place that `a` was bound to |
//! | `$[this ~ that]` | one of the choices |
//! | `$(TYPE)` | an expression, which has no effect and moves nothing |
//! | `$(block)`, `$(return)`, `$(leave)` | statements, a `return`, and a `break` or `continue` |
//! | `$(let a: TYPE)`, `mut`, `ref`, `ref_mut` | nothing, but holes can use `a` until the bracket around it closes |
//! | `$(read a: PATTERN)` | nothing, but binds `a` to a place |
//! | `$(share a: PATTERN)` | the same for a statement, and no hole writes to the place |
//! | `$(write a: PATTERN)` | the same, and the template may write to it |
//! | `$(lend a: PATTERN)` | the same, and no hole reads it either |
//! | `$(isolate)` | nothing, but no later hole writes to any variable that exists now |
//! | `$(loop a: TRIPS)` | nothing, but the bracket around it is a loop labelled `'$a` |

use std::collections::HashMap;

use super::Generator;
use super::places::{Access, Variable};

type Names = HashMap<String, String>;

impl Generator {
    /// Gives `None`, and changes no scope, if a hole has nothing that fits.
    pub(super) fn fill(&mut self, template: &str, width: &str) -> Option<String> {
        let before = self.scope.clone();
        let any = self.any_type(width);
        let text = self.expand(&replace_word(&replace_word(template, "R", width), "T", &any), &mut Names::new());
        let declared = self.scope.variables.split_off(before.variables.len());
        self.scope = before;
        if text.is_some() {
            self.scope.variables.extend(declared);
        }
        text
    }

    fn expand(&mut self, mut rest: &str, names: &mut Names) -> Option<String> {
        let mut text = String::new();
        let mut brackets = Vec::new();
        while let Some(next) = rest.chars().next() {
            rest = &rest[next.len_utf8()..];
            match next {
                '$' if rest.starts_with(['(', '[']) => {
                    let (inside, after) = (&rest[1..closing(rest)], &rest[closing(rest) + 1..]);
                    text += &if rest.starts_with('(') {
                        self.hole(inside, names)?
                    } else {
                        let choice = self.pick(&choices(inside));
                        self.expand(choice, names)?
                    };
                    rest = after;
                    continue;
                }
                '$' => {
                    let end = rest.find(|each: char| !each.is_ascii_alphanumeric()).unwrap_or(rest.len());
                    text += &self.name(&rest[..end], names);
                    rest = &rest[end..];
                    continue;
                }
                '(' | '{' => brackets.push((self.scope.variables.len(), self.scope.loops.len())),
                ')' | '}' => {
                    let (variables, loops) = brackets.pop().expect("a template's brackets match");
                    self.scope.variables.truncate(variables);
                    self.scope.loops.truncate(loops);
                }
                _ => {}
            }
            text.push(next);
        }
        Some(text)
    }

    fn name(&mut self, key: &str, names: &mut Names) -> String {
        names.entry(key.to_owned()).or_insert_with(|| self.fresh(key)).clone()
    }

    fn hole(&mut self, hole: &str, names: &mut Names) -> Option<String> {
        let Some(((verb, key), ty)) = hole.split_once(": ").and_then(|(head, ty)| Some((head.split_once(' ')?, ty)))
        else {
            return match hole {
                "block" => Some(self.block()),
                "return" => Some(format!("return {}", self.expression(&self.result.clone())?)),
                "leave" => self.leave(),
                "isolate" => {
                    self.scope.variables.iter_mut().for_each(|variable| variable.limit(Access::Read));
                    Some(String::new())
                }
                ty => self.expression(ty),
            };
        };
        match verb {
            "let" | "mut" | "ref" | "ref_mut" => {
                let access = if verb.ends_with("mut") { Access::Write } else { Access::Read };
                let (name, is_reference) = (self.name(key, names), verb.starts_with("ref"));
                self.scope.variables.push(Variable { name, ty: ty.to_owned(), access, is_reference });
            }
            "loop" => {
                let trips = ty.parse().expect("a loop's trips are a number");
                self.spend(trips)?;
                let label = self.name(key, names);
                self.scope.loops.push((label, trips));
            }
            _ => {
                let (needed, left) = match verb {
                    "read" | "share" => (Access::Read, Access::Read),
                    "write" => (Access::Write, Access::Read),
                    "lend" => (Access::Write, Access::None),
                    _ => panic!("`{verb}` is no kind of hole"),
                };
                let place = self.place(ty, needed, verb != "read")?;
                self.scope.variables[place.root].limit(left);
                names.insert(key.to_owned(), place.text);
                return Some(place.indices);
            }
        }
        Some(String::new())
    }

    fn leave(&mut self) -> Option<String> {
        let (label, _) = self.rng.choice(&self.scope.loops)?.clone();
        let word = self.pick(&["break", "continue"]);
        Some(if self.chance(0.5) { word.to_owned() } else { format!("{word} '{label}") })
    }
}

/// Each character with its position, and with how many brackets are open after it.
fn nesting(text: &str) -> impl Iterator<Item = (usize, char, i32)> {
    text.char_indices().scan(0, |open, (position, each)| {
        *open += i32::from("([{".contains(each)) - i32::from(")]}".contains(each));
        Some((position, each, *open))
    })
}

fn closing(text: &str) -> usize {
    nesting(text).find(|&(_, _, open)| open == 0).expect("a hole is closed").0
}

fn choices(text: &str) -> Vec<&str> {
    let mut start = 0;
    let ends = nesting(text).filter(|&(_, each, open)| each == '~' && open == 0).map(|(position, ..)| position);
    ends.chain([text.len()]).map(|end| text[std::mem::replace(&mut start, end + 1)..end].trim()).collect()
}

/// An underscore ends a word, as in `0.5_R`.
pub(super) fn replace_word(text: &str, word: &str, with: &str) -> String {
    let pieces = text.split_inclusive(|each: char| !each.is_alphanumeric());
    pieces
        .map(|piece| match piece.strip_prefix(word) {
            Some(rest) if !rest.starts_with(char::is_alphanumeric) => format!("{with}{rest}"),
            _ => piece.to_owned(),
        })
        .collect()
}
