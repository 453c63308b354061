package example;

import static dev.fermata.Asyncio.*;
import static dev.fermata.test.AsyncTests.*;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.*;

import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.test.AsyncTest;
import dev.fermata.test.Exploration;
import dev.fermata.test.Scenario;
import dev.fermata.test.Simulation;
import dev.fermata.test.SimulationFailure;
import org.junit.jupiter.api.Test;

final class AccountTest {
    @AsyncTest
    void aDepositThatTimesOutChangesNothing(Loop loop) {
        Account account = new Account();
        await(assertThrows(TimeoutError.class, waitFor(account.deposit(50), ofMillis(5))));
        assertEquals(0, account.balance);
        assertEquals(ofMillis(5), loop.time());
    }

    void noDepositIsLost() {
        Simulation.create()
                .explore(world -> async(() -> {
                    Account account = new Account();
                    Task<Void> first = createTask(account.deposit(50));
                    await(sleep(ofMillis(10)));
                    await(gather(first, account.deposit(50)));
                    assertEquals(100, account.balance);
                }));
    }

    @Test
    void theSimulationFindsTheLostDeposit() {
        SimulationFailure failure = assertThrows(SimulationFailure.class, this::noDepositIsLost);
        System.out.println(failure.getMessage());
        assertTrue(failure.story().contains("Account.java:15"), failure.story());
    }

    @Test
    void noCancelLeavesHalfADeposit() {
        Scenario scenario = world -> async(() -> {
            Account account = new Account();
            await(world.cancelAnywhere(account.deposit(50)));
            assertTrue(account.balance == 0 || account.balance == 50);
        });
        Exploration all = Simulation.create().exhaustive().explore(scenario);
        assertTrue(all.isComplete(), all.toString());
    }
}
