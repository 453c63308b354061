/** The annotation that marks Fermata's async methods. */
module dev.fermata.annotations {
    exports dev.fermata.annotations;
}
