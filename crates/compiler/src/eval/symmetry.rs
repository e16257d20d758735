//! Works out the image of each item and label that a `symmetry` line names.

use exacta_diagnostic::{Code, Diagnostic, Span};
use exacta_matrix::Names;
use indexmap::IndexMap;

use super::{Machine, Outcome, Round};
use crate::fault::Fault;
use crate::model::spread;
use crate::program::{Mapping, Subscript};
use crate::value::Value;

/// What one `symmetry` line says: pairs of an item or an option and its image.
#[derive(Clone, Debug)]
pub struct Symmetry {
    pub items: Vec<(u32, u32)>,
    pub options: Vec<(u32, u32)>,
    pub span: Span,
}

/// The pairs so far, each way round, of items or of options.
#[derive(Default)]
struct Pairs {
    images: IndexMap<u32, u32>,
    sources: IndexMap<u32, u32>,
}

impl Machine<'_> {
    pub(super) fn symmetry(&mut self, mappings: &[Mapping], span: Span) -> Outcome<()> {
        let mut pairs = [Pairs::default(), Pairs::default()];
        for mapping in mappings {
            let is_label = self.program.families[mapping.family].is_label;
            self.memory.rounds.push(Round {
                slots: mapping.slots.clone(),
                done: 0,
                length: 1,
                call: None,
            });
            let matched = self.map_family(mapping, is_label, &mut pairs[usize::from(is_label)]);
            self.memory.rounds.pop();
            if !matched? {
                let family = &self.program.families[mapping.family];
                let error = Diagnostic::new(
                    Code::BadSymmetry,
                    format!("no `{}` fits this pattern", family.name),
                );
                let error =
                    error.label(mapping.span, "maps nothing").label(family.span, "declared here");
                return Err(self.record(error.help("give it a new name for each subscript")));
            }
        }
        let [items, options] = pairs.map(|pairs| pairs.images.into_iter().collect());
        self.memory.symmetries.push(Symmetry { items, options, span });
        Ok(())
    }

    /// Says whether any member fits the pattern.
    fn map_family(
        &mut self,
        mapping: &Mapping,
        is_label: bool,
        pairs: &mut Pairs,
    ) -> Outcome<bool> {
        let members = |machine: &Self| {
            if is_label { &machine.model.options } else { &machine.model.items }
                .of_family(mapping.family)
                .to_vec()
        };
        let mut matched = false;
        for member in members(self) {
            let subscripts = if is_label { &self.model.options } else { &self.model.items }
                .subscripts[member as usize]
                .clone();
            if !self.fits(&mapping.subscripts, subscripts)? {
                continue;
            }
            matched = true;
            let image = match (self.eval(&mapping.image)?, is_label) {
                (Value::Item(image), false) | (Value::Label(image), true) => image as u32,
                (other, _) => {
                    let fault =
                        Fault::expected(if is_label { "a label" } else { "an item" }, &other);
                    return Err(self.fail(
                        fault.help(
                            "a symmetry maps one item to one item, or one label to one label",
                        ),
                        mapping.image.span,
                    ));
                }
            };
            let name = |id| if is_label { self.model.option(id) } else { self.model.item(id) };
            let message =
                match (pairs.images.insert(member, image), pairs.sources.insert(image, member)) {
                    (Some(other), _) if other != image => format!(
                        "this line maps `{}` to both `{}` and `{}`",
                        name(member),
                        name(other),
                        name(image)
                    ),
                    (_, Some(other)) if other != member => format!(
                        "this line maps both `{}` and `{}` to `{}`",
                        name(other),
                        name(member),
                        name(image)
                    ),
                    _ => continue,
                };
            let fault = Fault::new(Code::BadSymmetry, message).label("not one to one");
            return Err(self.fail(
                fault
                    .help("each symmetry needs a line of its own, and gives each member one image"),
                mapping.span.to(mapping.image.span),
            ));
        }
        Ok(matched)
    }

    /// Binds the variables to the subscripts: spread, as written, or all to one.
    fn fits(&mut self, patterns: &[Subscript], subscripts: Value) -> Outcome<bool> {
        let mut key = Vec::new();
        spread(&subscripts, &mut key);
        let written = subscripts.as_tuple().map_or(Vec::new(), |parts| parts.to_vec());
        let Some(parts) = [key, written, vec![subscripts]]
            .into_iter()
            .find(|parts| parts.len() == patterns.len())
        else {
            return Ok(false);
        };
        for (pattern, part) in patterns.iter().zip(&parts) {
            match pattern {
                Subscript::Variable(variable) => self.bind(variable, part)?,
                Subscript::Fixed(value) if self.eval(value)? == *part => {}
                Subscript::Fixed(_) => return Ok(false),
            }
        }
        Ok(true)
    }
}
