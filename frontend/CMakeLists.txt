saltus_add_layer(frontend saltus::discrete)
