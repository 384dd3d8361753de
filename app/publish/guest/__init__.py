"""Scripts that the build runs inside Pyodide, under Node.js. Each defines `main(task)`."""
