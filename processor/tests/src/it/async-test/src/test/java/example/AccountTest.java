package example;

import static dev.fermata.Asyncio.*;
import static dev.fermata.test.AsyncTests.*;
import static org.junit.jupiter.api.Assertions.*;

import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.test.AsyncTest;
import dev.fermata.test.Simulation;
import dev.fermata.test.SimulationFailure;
import java.time.Duration;
import org.junit.jupiter.api.Test;

final class AccountTest {
    @AsyncTest
    void aDepositThatTimesOutChangesNothing(Loop loop) {
        Account account = new Account();
        await(assertThrows(TimeoutError.class, waitForMs(account.deposit(50), 5)));
        assertEquals(0, account.balance);
        assertEquals(Duration.ofMillis(5), loop.time());
    }

    void noDepositIsLost() {
        Simulation.create()
                .explore(world -> async(() -> {
                    Account account = new Account();
                    Task<Void> first = createTask(account.deposit(50));
                    await(sleepMs(10));
                    await(gather(first, account.deposit(50)));
                    assertEquals(100, account.balance);
                }));
    }

    @Test
    void theSimulationFindsTheLostDeposit() {
        SimulationFailure failure = assertThrows(SimulationFailure.class, this::noDepositIsLost);
        System.out.println(failure.getMessage());
        assertTrue(failure.story().contains("Account.java:14"), failure.story());
    }
}
