module example {
    requires dev.fermata;
}
