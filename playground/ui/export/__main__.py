from playground.ui.export.job import serve

serve()
