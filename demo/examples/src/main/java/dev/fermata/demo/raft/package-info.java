/** Raft's leader election and log replication over UDP, and a simulation that pauses, partitions and crashes it. */
package dev.fermata.demo.raft;
