"""What runs figures inside Pyodide. Only this package imports Panel and Bokeh."""
