//! What the items, labels and colours of a model are called.

use exacta_diagnostic::{Sources, Span};
use exacta_matrix::{Color, Entry, ItemId, NO_COLOR, Names, OptionId};

use super::{Members, Model};
use crate::program::FamilyId;
use crate::value::{Naming, Value};

impl Model {
    /// `name[a, b]`.
    pub(crate) fn write_reference(
        &self,
        family: FamilyId,
        subscripts: &[Value],
        limit: usize,
        out: &mut String,
    ) {
        Nested { model: self, depth: 0 }.reference(family, subscripts, limit, out);
    }

    fn write_member(&self, members: &Members, id: u32, out: &mut String) {
        Nested { model: self, depth: 0 }.member(members, id, out);
    }
}

/// Names the items in the subscripts of others. Such a chain may have any length, so it is cut.
struct Nested<'a> {
    model: &'a Model,
    depth: usize,
}

impl Nested<'_> {
    fn reference(&self, family: FamilyId, subscripts: &[Value], limit: usize, out: &mut String) {
        const DEEPEST: usize = 2;
        out.push_str(&self.model.program.families[family].name);
        if !subscripts.is_empty() {
            let inner = Nested { depth: self.depth + 1, ..*self };
            Value::write_between(
                ["[", "]"],
                subscripts,
                &inner,
                if self.depth > DEEPEST { 0 } else { limit },
                out,
            );
        }
    }

    fn member(&self, members: &Members, id: u32, out: &mut String) {
        let subscripts = &members.subscripts[id as usize];
        if let Some(family) = self.model.program.rules[members.rules[id as usize] as usize].family {
            self.reference(
                family,
                subscripts.as_tuple().as_deref().unwrap_or(std::slice::from_ref(subscripts)),
                usize::MAX,
                out,
            );
        }
    }
}

impl Naming for Nested<'_> {
    fn write_item(&self, item: ItemId, out: &mut String) {
        self.member(&self.model.items, item, out);
    }

    fn write_label(&self, option: OptionId, out: &mut String) {
        self.member(&self.model.options, option, out);
    }
}

impl Naming for Model {
    fn write_item(&self, item: ItemId, out: &mut String) {
        self.write_member(&self.items, item, out);
    }

    fn write_label(&self, option: OptionId, out: &mut String) {
        self.write_member(&self.options, option, out);
    }
}

impl Names for Model {
    fn item(&self, item: ItemId) -> String {
        let mut name = String::new();
        self.write_member(&self.items, item, &mut name);
        name
    }

    fn color(&self, color: Color) -> String {
        let mut name = String::new();
        self.color_value(color).write_plain(self, &mut name);
        name
    }

    fn label(&self, option: OptionId) -> Option<String> {
        let mut name = String::new();
        self.write_member(&self.options, option, &mut name);
        Some(name).filter(|name| !name.is_empty())
    }

    fn item_span(&self, item: ItemId, _: &mut Sources) -> Option<Span> {
        Some(self.declaration(item).span)
    }

    fn option_span(&self, option: OptionId, _: &mut Sources) -> Option<Span> {
        Some(self.rule_of(option).span)
    }

    fn item_family(&self, item: ItemId) -> Option<&str> {
        Some(&self.program.families[self.declaration(item).family?].name)
    }

    fn separator(&self) -> &'static str {
        ", "
    }

    fn entry(&self, entry: Entry) -> String {
        let (item, color) = (entry.item, entry.color());
        let mut text = self.item(item);
        if color != NO_COLOR {
            text += " = ";
            self.color_value(color).write(self, usize::MAX, &mut text);
        } else if entry.weight() > 1 {
            text += &format!(" * {}", entry.weight());
        }
        text
    }
}
