package dev.fermata.rules.net;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitForMs;

import dev.fermata.net.Datagram;
import dev.fermata.net.Udp;
import dev.fermata.rules.support.Scenario;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Datagrams, on loopback.
 *
 * @see "Semantics: A cancelled read loses nothing"
 */
final class UdpRulesTest extends Scenario {
    private static final String HOST = "127.0.0.1";

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 1500, 65_507})
    void aDatagramOfTheJdksIsEchoedWhole(int size) throws IOException {
        byte[] data = new byte[size];
        new Random(size).nextBytes(data);
        try (DatagramSocket peer = new DatagramSocket(new InetSocketAddress(HOST, 0))) {
            loop.run(async(() -> {
                try (Udp udp = await(Udp.bind(HOST, 0))) {
                    peer.send(new DatagramPacket(data, size, new InetSocketAddress(HOST, udp.port())));
                    Datagram got = await(udp.receive());
                    assertThat(got).isEqualTo(new Datagram(data, new InetSocketAddress(HOST, peer.getLocalPort())));
                    await(udp.send(got.data(), got.sender()));
                }
            }));
            DatagramPacket echo = new DatagramPacket(new byte[65_536], 65_536);
            peer.receive(echo);
            assertThat(Arrays.copyOf(echo.getData(), echo.getLength())).isEqualTo(data);
        }
    }

    @Test
    void aCancelledReceiveLosesNoDatagram() {
        loop.run(async(() -> {
            try (Udp udp = await(Udp.bind(HOST, 0))) {
                await(logOutcome(waitForMs(udp.receive(), 5)));
                for (byte number = 1; number <= 3; number++) {
                    await(udp.send(new byte[] {number}, HOST, udp.port()));
                }
                await(logOutcome(waitForMs(gather(udp.receive(), udp.receive(), sleep(9)), 5)));
                for (int times = 0; times < 3; times++) {
                    log(await(udp.receive()).data()[0]);
                }
            }
        }));
        assertLog("5 threw TimeoutError", "10 threw TimeoutError", "10 1", "10 2", "10 3");
    }

    @Test
    void tooMuchIsRefusedAndACloseEndsAReceiveAndFreesThePort() {
        loop.run(async(() -> {
            Udp udp = await(Udp.bind(HOST, 0));
            await(logOutcome(udp.send(new byte[70_000], HOST, udp.port())));
            createTask(after(5, udp::close));
            await(logOutcome(udp.receive()));
            await(Udp.bind(HOST, udp.port())).close();
        }));
        assertLog("0 threw A datagram can't hold 70000 bytes", "5 threw The socket is closed");
    }
}
