// What each worker's Python holds before it hears from the page, which is all that a snapshot of it can hold.
// `packs` are those besides NumPy's and Fitlab's. `rehearsal` is run only for a snapshot, where its time is nobody's wait.

export const figures = {
  name: "figures",
  packs: ["panel"],
  imports: "from app.runtime import patches; patches.apply(); import app.runtime.server",
  rehearsal: "from app.runtime.rehearsal import rehearse; rehearse()",
};

export const student = {
  name: "student",
  imports: "import app.exercises.service",
  rehearsal: "app.catalog.import_all_of_core()",
};
