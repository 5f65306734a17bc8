// A module may export only what it declares.
function present() {}
export { present, absent };

// expect {"rejected": true}
