//! The functions of `wanderlabPage`, in `assets/web/page.js`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = wanderlabPage)]
extern "C" {
    pub fn ready();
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
    pub fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = exportPage)]
    pub fn export(name: &str, link: &str);
    #[wasm_bindgen(js_name = pickFiles)]
    pub fn pick_files();
    /// The files that were picked or dropped together.
    #[wasm_bindgen(js_name = takeFiles)]
    pub fn take_files() -> Vec<GivenFile>;

    #[wasm_bindgen(js_name = isTouched)]
    pub fn is_touched() -> bool;
    /// Shows the wanted controls in an `area` of left, top, width and height.
    #[wasm_bindgen(js_name = placePad)]
    pub fn place_pad(area: &[f32], stick: bool, jump: bool, dash: bool);
    /// The stick's x and y, then 1 for each of jump and dash if it has been down since last time.
    #[wasm_bindgen(js_name = takePad)]
    pub fn take_pad() -> Vec<f32>;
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
