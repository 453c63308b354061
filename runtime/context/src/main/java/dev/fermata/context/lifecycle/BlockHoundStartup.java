package dev.fermata.context.lifecycle;

import dev.fermata.adapter.Adapters;
import reactor.blockhound.BlockHound;
import reactor.blockhound.integration.BlockHoundIntegration;

/** Searches for services as BlockHound is installed, so that no event loop reads a jar for that. It allows no blocking call. */
public final class BlockHoundStartup implements BlockHoundIntegration {
    /** For {@link java.util.ServiceLoader}. */
    public BlockHoundStartup() {}

    @Override
    public void applyTo(BlockHound.Builder builder) {
        Adapters.prepare();
    }
}
