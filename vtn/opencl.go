package vtn
