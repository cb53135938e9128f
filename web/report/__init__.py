"""The plots and capability figures on the Results screen, and the report on the Export screen."""
