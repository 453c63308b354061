/** Async JUnit tests and simulation. Start at {@link dev.fermata.test.AsyncTest} or {@link dev.fermata.test.Simulation}. */
@org.jspecify.annotations.NullMarked
module dev.fermata.test {
    requires transitive dev.fermata;
    requires static org.junit.jupiter.api;
    requires static org.jspecify;

    exports dev.fermata.test;

    opens dev.fermata.test to
            org.junit.platform.commons;
}
