package dev.fermata.rules.net.tls;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.getEventLoop;

import dev.fermata.net.Connection;
import dev.fermata.net.Tls;
import dev.fermata.test.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A seed is the same run, whatever TLS makes of the bytes.
 *
 * @see "Semantics: The seed decides a run"
 */
final class SimulatedTlsTest extends OnLoopback {
    /** For each run, the size and the time of each read. */
    private List<String> reads(SSLParameters parameters) {
        List<String> runs = new ArrayList<>();
        Simulation.create()
                .runs(40)
                .explore(world -> async(() -> {
                    await(world.host(
                            "shop.example", Tls.listen("0.0.0.0", 443, server, peer -> peer.write(new byte[300_000]))));
                    StringBuilder log = new StringBuilder();
                    int total = 0;
                    try (Connection shop = await(Tls.connect("shop.example", 443, client, parameters))) {
                        for (int size = -1; size != 0; total += size) {
                            size = await(shop.read(99_999)).length;
                            log.append(size + "@" + getEventLoop().time() + " ");
                        }
                    }
                    assertThat(total).isEqualTo(300_000);
                    runs.add(log.toString());
                }));
        return runs;
    }

    @ParameterizedTest
    @CsvSource({
        "TLS_AES_128_GCM_SHA256, TLS_CHACHA20_POLY1305_SHA256",
        "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA384"
    })
    void theNetworksChoicesDoNotDependOnTheCiphertext(String cipher, String other) {
        List<String> runs = reads(new SSLParameters(new String[] {cipher}));
        assertThat(Set.copyOf(runs).size()).isGreaterThan(30);
        assertThat(reads(new SSLParameters(new String[] {other}))).isEqualTo(runs);
    }
}
