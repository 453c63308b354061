/** A user's module. */
module example.kitchen {
    requires transitive dev.fermata;

    exports example.kitchen;
}
