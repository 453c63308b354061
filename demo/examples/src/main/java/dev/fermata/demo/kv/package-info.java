/** A key-value server for Redis clients. Start reading at {@link dev.fermata.demo.kv.KeyValueServer}. */
package dev.fermata.demo.kv;
