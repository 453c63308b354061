package dev.fermata.demo.raft;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.test.Exploration;
import dev.fermata.test.Simulation;
import dev.fermata.test.SimulationFailure;
import java.time.Duration;
import org.junit.jupiter.api.Test;

final class RaftTest {
    private static Exploration explore(VotingRule rule, int runs) {
        return Simulation.create()
                .runs(runs)
                .pauses(Duration.ofMillis(500))
                .explore(world -> new RaftScenario(world, rule).staysSafeUnderFaults());
    }

    @Test
    void staysSafeThroughPausesLongerThanAnElection() {
        assertThat(explore(VotingRule.RAFT, 200).schedules()).isEqualTo(200);
    }

    @Test
    void commitsOnEveryNodeOnceTheFaultsEnd() {
        Exploration exploration = Simulation.create()
                .runs(100)
                .pauses(Duration.ofMillis(20))
                .explore(world -> new RaftScenario(world, VotingRule.RAFT).recoversFromFaults());

        assertThat(exploration.schedules()).isEqualTo(100);
    }

    @Test
    void votingTwiceInATermElectsTwoLeaders() {
        SimulationFailure failure =
                assertThrows(SimulationFailure.class, () -> explore(VotingRule.LOG_IS_CURRENT, 5_000));

        assertThat(failure).hasCauseThat().hasMessageThat().contains("a term has at most one leader");
        assertThat(failure.story()).containsMatch("(?s)(\\w) leads term (\\d+) .*(?!\\1)\\w leads term \\2 ");
        assertThat(failure.story())
                .containsMatch("(?s)(\\w) votes for (\\w) in term (\\d+)\\b.*\\1 votes for (?!\\2)\\w in term \\3\\b");
    }

    @Test
    void votingForAStaleLogLosesACommittedEntry() {
        SimulationFailure failure = assertThrows(SimulationFailure.class, () -> explore(VotingRule.ONCE_A_TERM, 5_000));

        assertThat(failure).hasCauseThat().hasMessageThat().contains("committed entries never");
        assertThat(failure.story()).containsMatch("(?s) commits \\[.* leads term ");
    }
}
