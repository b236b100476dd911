//! The functions of `wanderlabPage`, in the scripts of `assets/web`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = wanderlabPage)]
extern "C" {
    /// Lifts the loading cover, if this is the size that the page has. Returns whether it is lifted.
    pub fn ready(width: f32, height: f32) -> bool;
    /// Covers the page with a message.
    pub fn fail(detail: &str);
    /// Where links are to lead. Empty for a page on a disk that came from no web address.
    pub fn address() -> String;
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    /// A built-in scene's name, or nothing.
    #[wasm_bindgen(js_name = nameScene)]
    pub fn name_scene(name: &str);
    /// The stored copy that a reload of this tab is to show, if any.
    #[wasm_bindgen(js_name = reopenOnReload)]
    pub fn reopen_on_reload(entry: Option<&str>);
    #[wasm_bindgen(js_name = savedBeforeReload)]
    pub fn saved_before_reload() -> Option<String>;
    #[wasm_bindgen(js_name = takeWasHidden)]
    pub fn take_was_hidden() -> bool;
    #[wasm_bindgen(js_name = takeLostFocus)]
    pub fn take_lost_focus() -> bool;

    pub fn copy(text: &str);
    /// Whether the last copy has worked, once that is known.
    #[wasm_bindgen(js_name = takeCopied)]
    pub fn take_copied() -> Option<bool>;
    pub fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = exportPage)]
    pub fn export(name: &str, link: &str);
    /// Whether Ctrl+O is to open the file dialog.
    #[wasm_bindgen(js_name = allowOpening)]
    pub fn allow_opening(is_allowed: bool);
    #[wasm_bindgen(js_name = pickFiles)]
    pub fn pick_files();
    /// The files that were picked or dropped together.
    #[wasm_bindgen(js_name = takeFiles)]
    pub fn take_files() -> Vec<GivenFile>;

    #[wasm_bindgen(js_name = isTouched)]
    pub fn is_touched() -> bool;
    /// Each area is a left, a top, a width and a height. `buttons` has a word for each that is shown.
    #[wasm_bindgen(js_name = placePad)]
    pub fn place_pad(stick_area: &[f32], buttons_area: &[f32], buttons: &str);
    #[wasm_bindgen(js_name = hidePad)]
    pub fn hide_pad();
    /// Its x and y.
    pub fn stick() -> Vec<f32>;
    /// Whether it has been down since this was last asked.
    #[wasm_bindgen(js_name = takeButton)]
    pub fn take_button(word: &str) -> bool;

    /// `hotspots` is JSON, in egui's points. `zoom` is the page's pixels in a point.
    #[wasm_bindgen(js_name = placeHotspots)]
    pub fn place_hotspots(hotspots: &str, zoom: f32);
    #[wasm_bindgen(js_name = typeInto)]
    pub fn type_into(id: &str, selects_all: bool);
    #[wasm_bindgen(js_name = stopTyping)]
    pub fn stop_typing();
    /// For each change, the box's id, its whole text, and how it was left if it was.
    #[wasm_bindgen(js_name = takeTyping)]
    pub fn take_typing() -> Vec<String>;

    #[wasm_bindgen(js_name = hasGlyph)]
    pub fn has_glyph(code_point: u32) -> bool;
    /// In ems.
    #[wasm_bindgen(js_name = widthOf)]
    pub fn width_of(code_point: u32) -> f32;
    /// Returns how much of each pixel the text covers. All lengths are in those pixels.
    #[wasm_bindgen(js_name = drawText)]
    pub fn draw_text(text: &str, em: f32, baseline: f32, width: f32, height: f32) -> Vec<u8>;
    #[wasm_bindgen(js_name = wantsTexts)]
    pub fn wants_texts() -> bool;
    #[wasm_bindgen(js_name = listTexts)]
    pub fn list_texts(texts: &str);
}

#[wasm_bindgen]
extern "C" {
    pub type GivenFile;
    #[wasm_bindgen(method, getter)]
    pub fn path(this: &GivenFile) -> String;
    /// `None` if it is too large, or could not be read.
    #[wasm_bindgen(method, getter)]
    pub fn bytes(this: &GivenFile) -> Option<Vec<u8>>;
}
