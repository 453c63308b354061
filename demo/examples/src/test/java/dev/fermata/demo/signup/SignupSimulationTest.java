package dev.fermata.demo.signup;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

final class SignupSimulationTest {
    @Test
    void findsTheBugAndProvesTheFix() {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        SignupSimulation.show(new PrintStream(printed, true, UTF_8));

        assertThat(printed.toString(UTF_8))
                .containsMatch(
                        "(?s)both users got the name.*-Dfermata.seed=.*ann .*Signups.java:.*No schedule and no cancel point");
    }
}
