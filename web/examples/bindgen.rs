//! Writes the JavaScript glue for a module: `bindgen MODULE FOLDER`. It stands in for the `wasm-bindgen` command,
//! which takes minutes to install and whose version `Cargo.lock` could not hold to the crate's.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("engine").web(true)?.typescript(true);
    Ok(bindgen.omit_default_module_path(true).remove_name_section(true).generate(folder)?)
}
