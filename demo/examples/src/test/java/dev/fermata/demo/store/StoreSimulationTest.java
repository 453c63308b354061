package dev.fermata.demo.store;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

final class StoreSimulationTest {
    @Test
    void findsTellsAndReplaysTheBugAndPassesTheFix() {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        StoreSimulation.show(new PrintStream(printed, true, UTF_8));
        System.out.print(printed.toString(UTF_8));

        assertThat(printed.toString(UTF_8))
                .containsMatch("(?s)after its crash the store has.*-Dfermata.seed=.*FAULT +crash primary.*Replica.java:"
                        + ".*the same story.*10,000 runs pass");
    }
}
