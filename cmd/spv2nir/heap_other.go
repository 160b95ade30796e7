//go:build !linux

package main

const untouchedBytes = 0

func preferHugePages() {}
