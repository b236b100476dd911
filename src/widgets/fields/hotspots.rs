//! The places where a touch must be understood before any widget has seen it.
//!
//! A swipe that begins on a slider has to scroll. A browser brings up its keyboard, opens files and
//! copies only during the tap itself, and the widgets hear of that tap a few frames later.

use bevy_egui::egui::{Context, Id, LayerId, Rect, Response};

#[derive(Clone, PartialEq)]
pub struct Hotspot {
    pub id: Id,
    pub rect: Rect,
    pub purpose: Purpose,
    layer: LayerId,
}

#[derive(Clone, PartialEq)]
pub enum Purpose {
    /// It is dragged sideways.
    Slide,
    /// A box that holds this text.
    Type(TextKind, String),
    OpenFiles,
    Copy,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TextKind {
    Line,
    Paragraph,
    /// A tap selects all of it, so that typing replaces it.
    Number,
}

/// The hotspots of one egui pass.
#[derive(Clone, Default)]
struct Hotspots {
    pass: u64,
    list: Vec<Hotspot>,
}

fn with_list<T>(context: &Context, work: impl FnOnce(&mut Vec<Hotspot>) -> T) -> T {
    let pass = context.cumulative_pass_nr();
    context.data_mut(|data| {
        let hotspots: &mut Hotspots = data.get_temp_mut_or_default(Id::NULL);
        if std::mem::replace(&mut hotspots.pass, pass) != pass {
            hotspots.list.clear();
        }
        work(&mut hotspots.list)
    })
}

pub fn add(widget: &Response, purpose: Purpose) {
    if widget.enabled() && widget.interact_rect.is_positive() {
        let hotspot = Hotspot {
            id: widget.id,
            rect: widget.interact_rect,
            purpose,
            layer: widget.layer_id,
        };
        with_list(&widget.ctx, |list| list.push(hotspot));
    }
}

/// Takes this pass's hotspots, except for those that a menu or a dialog covers.
pub fn take(context: &Context) -> Vec<Hotspot> {
    let mut hotspots = with_list(context, std::mem::take);
    hotspots.retain(|hotspot| {
        let top = context.layer_id_at(hotspot.rect.center());
        top.unwrap_or(LayerId::background()) == hotspot.layer
    });
    hotspots
}
