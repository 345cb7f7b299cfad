// Draws the tiles that Python sends, and reports clicks and keys. It knows no rules.

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const ACTIONS = { " ": "click", Enter: "click", f: "flag", F: "flag" };
const FIRST_CODE = 48; // the character that stands for tile 0

function add(parent, className, role, text = "") {
  const element = parent.appendChild(document.createElement("div"));
  element.className = className;
  element.textContent = text;
  if (role) element.setAttribute("role", role);
  return element;
}

function render({ model, el }) {
  el.classList.add("ms-view");
  const caption = add(el, "ms-caption", "status");
  const grid = add(add(el, "ms-scroll"), "ms-grid", "grid");
  const aside = add(el, "ms-aside");
  const id = `ms-${Math.random().toString(36).slice(2)}`;
  let cells = [], rows = 0, cols = 0, cursor = null, timer;
  grid.tabIndex = 0;
  grid.setAttribute("aria-label", model.get("help"));
  grid.setAttribute("data-lm-suppress-shortcuts", "true"); // or JupyterLab takes the keys

  function build() {
    const every = Math.max(rows, cols) > model.get("max_numbered") ? 5 : 1;
    const number = (row, n) => (add(row, "ms-number", null, n % every ? "" : n).ariaHidden = "true");
    grid.replaceChildren();
    grid.style.cssText = `--rows: ${rows}; --cols: ${cols}`;
    const top = add(grid, "ms-row ms-top");
    number(top, "");
    for (let col = 0; col < cols; col++) number(top, col);
    cells = [];
    cursor = null;
    for (let row = 0; row < rows; row++) {
      const line = add(grid, "ms-row", "row");
      number(line, row);
      for (let col = 0; col < cols; col++) {
        cells.push(Object.assign(add(line, "ms-cell", "gridcell"), { row, col }));
      }
    }
  }

  function paint(view) {
    if (view.rows !== rows || view.cols !== cols) {
      ({ rows, cols } = view);
      build();
    }
    const keys = view.tiles.map(String);
    cells.forEach((cell, n) => {
      const code = view.cells.charCodeAt(n) - FIRST_CODE;
      if (cell.key === keys[code]) return;
      const [label, text, style] = view.tiles[code];
      cell.key = keys[code];
      cell.textContent = text;
      cell.style.cssText = style;
      cell.setAttribute("aria-label", `row ${cell.row}, column ${cell.col}: ${label}`);
    });
    if (caption.textContent !== view.caption) caption.textContent = view.caption;
    caption.classList.toggle("ms-error", view.is_error);
    if (aside.html !== view.aside) aside.innerHTML = aside.html = view.aside; // escaped in Python
  }

  // Shows each of these views in turn, and then the model's own.
  function run(views = [], delay = 0) {
    clearTimeout(timer);
    paint(views[0] ?? model.get("view"));
    if (views.length) timer = setTimeout(run, delay, views.slice(1), delay);
  }

  function point(cell) {
    cursor?.removeAttribute("id");
    cursor = cell;
    cursor.id = id;
    grid.setAttribute("aria-activedescendant", id);
  }

  function act(event, action, cell) {
    event.preventDefault();
    event.stopPropagation();
    if (cell?.row === undefined) return;
    point(cell);
    if (action) model.send({ action, cell: [cell.row, cell.col] });
  }

  grid.addEventListener("click", (event) => act(event, "click", event.target));
  grid.addEventListener("contextmenu", (event) => act(event, "flag", event.target));
  grid.addEventListener("focus", () => cursor || (cells.length && point(cells[0])));
  grid.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !cells.length) return;
    const { row, col } = cursor ?? cells[0];
    const [dr, dc] = MOVES[event.key] ?? [0, 0];
    const clamp = (n, size) => Math.max(0, Math.min(size - 1, n));
    if (event.key in MOVES || event.key in ACTIONS) {
      act(event, ACTIONS[event.key], cells[clamp(row + dr, rows) * cols + clamp(col + dc, cols)]);
      grid.classList.add("ms-keys");
      cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  });
  model.on("change:view", () => run());
  model.on("msg:custom", (film) => run(film.views, film.delay));
  run();
  return () => clearTimeout(timer);
}

export default { render };
