//! What messages call the parts of a problem that was built from the caller's values.

use exacta_diagnostic::{Sources, Span};
use exacta_matrix::{Color, Entry, ItemId, NO_COLOR, Names, OptionId};

/// It is empty except while a problem is explained, since only that pays for the texts.
#[derive(Default)]
pub struct ValueNames {
    pub items: Vec<String>,
    pub options: Vec<String>,
    pub colors: Vec<u32>,
}

impl Names for ValueNames {
    fn item(&self, item: ItemId) -> String {
        self.items.get(item as usize).cloned().unwrap_or_else(|| format!("item {item}"))
    }

    fn color(&self, color: Color) -> String {
        self.colors.get(color as usize - 1).unwrap_or(&color).to_string()
    }

    fn label(&self, option: OptionId) -> Option<String> {
        Some(
            self.options
                .get(option as usize)
                .cloned()
                .unwrap_or_else(|| format!("option {option}")),
        )
    }

    fn item_span(&self, _: ItemId, _: &mut Sources) -> Option<Span> {
        None
    }

    fn option_span(&self, _: OptionId, _: &mut Sources) -> Option<Span> {
        None
    }

    /// The variant of an enum.
    fn item_family(&self, item: ItemId) -> Option<&str> {
        let (family, _) = self.items.get(item as usize)?.split_once(['(', '{'])?;
        Some(family.trim_end()).filter(|family| family.starts_with(char::is_alphabetic))
    }

    fn separator(&self) -> &'static str {
        ", "
    }

    fn entry(&self, entry: Entry) -> String {
        match (self.item(entry.item), entry.color(), entry.weight()) {
            (item, NO_COLOR, 1) => item,
            (item, NO_COLOR, weight) => format!("{item} * {weight}"),
            (item, color, _) => format!("{item} = {}", self.color(color)),
        }
    }
}
